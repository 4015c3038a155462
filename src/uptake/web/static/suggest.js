// Suggests as you type, as an ARIA combobox. Without it the box is a plain search form.

const PAUSE_MS = 90;
const input = document.querySelector("form.search input");
if (input) suggestIn(input);

function suggestIn(input) {
  const list = Object.assign(document.createElement("ul"), { id: "suggestions", className: "suggestions" });
  list.setAttribute("role", "listbox");
  list.setAttribute("aria-label", "Suggestions");
  input.setAttribute("role", "combobox");
  input.setAttribute("aria-autocomplete", "list");
  input.setAttribute("aria-controls", list.id);
  input.form.append(list);
  let active = -1;
  let timer;

  function show(suggestions) {
    list.replaceChildren(...suggestions.map(option));
    list.hidden = !suggestions.length;
    input.setAttribute("aria-expanded", !list.hidden);
    highlight(-1);
  }

  function option({ name, description, path }, index) {
    const item = Object.assign(document.createElement("li"), { id: `suggestion-${index}` });
    item.setAttribute("role", "option");
    item.append(name, Object.assign(document.createElement("small"), { textContent: description }));
    item.addEventListener("click", () => location.assign(path));
    return item;
  }

  function highlight(index) {
    active = index;
    [...list.children].forEach((item, at) => item.setAttribute("aria-selected", at === index));
    input.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
  }

  async function ask(typed) {
    const response = await fetch(`/api/v1/suggest?${new URLSearchParams({ q: typed })}`).catch(() => null);
    const suggestions = response?.ok ? await response.json() : [];
    if (input.value === typed && document.activeElement === input) show(suggestions);
  }

  show([]);
  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(ask, PAUSE_MS, input.value);
  });
  input.addEventListener("blur", () => show([]));
  // Keeps the focus in the box, so that the list is still there when the click arrives.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("keydown", (event) => {
    const stops = list.children.length + 1;
    if (list.hidden) return;
    if (event.key === "ArrowDown") highlight(((active + 2) % stops) - 1);
    else if (event.key === "ArrowUp") highlight(((active + stops) % stops) - 1);
    else if (event.key === "Enter" && active >= 0) list.children[active].click();
    else if (event.key === "Escape") show([]);
    else return;
    event.preventDefault();
  });
}
