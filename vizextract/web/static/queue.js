export const startQueue=()=>{}, saveAndGoOn=()=>{};
