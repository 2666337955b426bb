// Elements as plain values, patched into the page so that focus and typing survive. Text only ever becomes text nodes.

export const $ = (id) => document.getElementById(id);

export function h(tag, props, ...children) {
  return { tag, props: props ?? {}, children };
}

export const icon = (name) => h("span", { class: `icon icon-${name}`, "aria-hidden": "true" });

export const count = (n, thing) => `${n.toLocaleString("en")} ${thing}${n === 1 ? "" : "s"}`;

/** A click handler that ignores the second click of a double click, which would hit whatever has taken its place. */
export const once = (action) => (event) => event.detail < 2 && action();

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

/** It stays as it was clicked until the promise that `set` may return has settled. */
export function checkbox(label, checked, set, props = {}) {
  const onchange = async ({ target }) => {
    const answer = (target.unanswered = Promise.resolve(set(target.checked)));
    await answer;
    if (target.unanswered !== answer) return;
    Object.assign(target, { unanswered: null, checked: Boolean(target.props.checked) });
  };
  const box = h("input", { type: "checkbox", checked, onchange });
  return h("label", props, box, label);
}

/**
 * A text field. Enter commits and leaves it, unless it `stays`. Leaving it commits, and Escape takes the typing back.
 * No redraw replaces typed text until the promise that `commit` may return for it has settled.
 */
export function field(label, value, commit, { stays = false, onkeydown: onkey, ...props } = {}) {
  const oninput = ({ target }) => (target.typing = true);
  const onblur = async ({ target }) => {
    const isNew = target.typing && (target.value !== target.given || target.unanswered);
    target.typing = false;
    if (!isNew) return;
    const answer = (target.unanswered = Promise.resolve(commit((target.given = target.value))));
    await answer;
    if (target.unanswered === answer) target.unanswered = null;
    setValue(target, target.given);
  };
  const onkeydown = (event) => {
    const { key, target } = event;
    if (key === "Escape") Object.assign(target, { value: target.given, typing: false });
    if (key === "Enter" && stays) onblur(event);
    else if (key === "Escape" || key === "Enter") target.blur();
    else onkey?.(event);
  };
  const plain = { type: "text", spellcheck: "false", autocomplete: "off", "aria-label": label };
  return h("input", { ...plain, value: String(value ?? ""), oninput, onblur, onkeydown, ...props });
}

function setValue(element, value) {
  element.given = value;
  if (element.typing || element.unanswered || element.value === value) return;
  element.value = value;
  if (element === document.activeElement) element.select?.(); // or what is typed next would be added to it
}

function patch(element, { props, children }) {
  render(element, children);
  for (const name of Object.keys({ ...element.props, ...props })) {
    const value = props[name];
    if (name === "value") setValue(element, String(value ?? ""));
    else if (name === "checked") element.checked = element.unanswered ? element.checked : Boolean(value);
    else if (name.startsWith("on"))
      element[name] = value ? (event) => void value(event) : null; // false would cancel it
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

const [LONG_SHOWN, BRIEFLY_SHOWN] = [8000, 3000]; // milliseconds
let toastTimer;

/** `offer` is the label and the action of a button beside the message. */
export function toast(message, kind = "error", offer = null) {
  const sentence = message && message[0].toUpperCase() + message.slice(1);
  const accept = () => {
    toast(null);
    offer[1]();
  };
  render(
    $("toast"),
    message && h("p", { class: kind }, sentence, offer && button(offer[0], accept, { class: "link" })),
  );
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => render($("toast")), kind === "error" || offer ? LONG_SHOWN : BRIEFLY_SHOWN);
}
