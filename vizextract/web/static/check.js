export const isTable=()=>false, checkAgainst=()=>{};
