// Elements as plain values, patched into the page so that focus and typing survive. Text only ever becomes text nodes.

export const $ = (id) => document.getElementById(id);

export function h(tag, props, ...children) {
  return { tag, props: props ?? {}, children };
}

export const icon = (name) => h("span", { class: `icon icon-${name}`, "aria-hidden": "true" });

export const count = (n, thing) => `${n.toLocaleString("en")} ${thing}${n === 1 ? "" : "s"}`;

export function button(label, onclick, props = {}) {
  return h("button", { type: "button", onclick, ...props }, props.icon && icon(props.icon), label);
}

export function iconButton(name, title, onclick, props = {}) {
  return button(null, onclick, { class: "quiet square", icon: name, title, "aria-label": title, ...props });
}

/** `options` are [value, label] pairs. */
export function select(label, options, value, onchange, props = {}) {
  const choices = options.map(([own, text]) => h("option", { value: own }, text));
  return h("select", { "aria-label": label, value, onchange: (e) => onchange(e.target.value), ...props }, choices);
}

/** A text field. Enter and leaving it commit; Escape takes the typing back. */
export function field(label, value, commit, props = {}) {
  const onchange = ({ target }) => {
    if (target.value !== target.given) commit((target.given = target.value));
  };
  const onkeydown = (event) => {
    if (event.key === "Escape") event.target.value = event.target.given;
    if (event.key === "Escape" || event.key === "Enter") event.target.blur();
  };
  const plain = { type: "text", spellcheck: "false", autocomplete: "off", "aria-label": label };
  return h("input", { ...plain, value: String(value ?? ""), onchange, onkeydown, ...props });
}

function setValue(element, value) {
  const typing = element.tagName === "INPUT" && element === document.activeElement && element.value !== element.given;
  if (!typing && element.value !== value) element.value = value;
  if (!typing) element.given = value;
}

function patch(element, { props, children }) {
  render(element, children);
  for (const name of Object.keys({ ...element.props, ...props })) {
    const value = props[name];
    if (name === "value") setValue(element, String(value ?? ""));
    else if (name.startsWith("on") || name === "checked") element[name] = value ?? null;
    else if (name === "key" || name === "icon" || value === element.props?.[name]) continue;
    else if (name === "style") element.style.cssText = value ?? "";
    else if (value === false || value == null) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.props = props;
}

export function render(parent, ...content) {
  const wanted = content
    .flat(Infinity)
    .map((node, place) => [`${node?.tag ?? ""} ${node?.props?.key ?? `#${place}`}`, node])
    .filter(([, node]) => node !== null && node !== undefined && node !== false && node !== "");
  const old = new Map([...parent.childNodes].map((child) => [child.key ?? child, child]));
  const keys = new Set(wanted.map(([key]) => key));
  for (const [key, child] of old) {
    if (keys.has(key)) continue;
    if (child.contains(document.activeElement)) document.activeElement.blur();
    child.remove();
  }
  wanted.forEach(([key, node], place) => {
    const child = old.get(key) ?? (node.tag ? document.createElement(node.tag) : document.createTextNode(""));
    child.key = key;
    if (node.tag) patch(child, node);
    else if (child.data !== String(node)) child.data = node;
    if (parent.childNodes[place] !== child) parent.insertBefore(child, parent.childNodes[place] ?? null);
  });
}

let toastTimer;

export function toast(message, kind = "error") {
  const sentence = message && message[0].toUpperCase() + message.slice(1);
  render($("toast"), message && h("p", { class: kind }, sentence));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => render($("toast")), kind === "error" ? 8000 : 3000);
}
