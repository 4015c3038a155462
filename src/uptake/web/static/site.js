// Conveniences only: every page works without this file.

for (const button of document.querySelectorAll("button.copy")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const code = button.previousElementSibling;
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      // A browser keeps its clipboard from pages served over plain HTTP.
      getSelection().selectAllChildren(code);
      button.textContent = "Selected";
    }
    document.getElementById("announcer").textContent = button.textContent;
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
}

for (const form of document.querySelectorAll("form[data-live]")) {
  // Arrow keys pass through a list's values one by one, so a keyboard user submits when done.
  let byKeyboard = false;
  form.addEventListener("keydown", () => (byKeyboard = true));
  form.addEventListener("pointerdown", () => (byKeyboard = false));
  form.addEventListener("change", ({ target }) => {
    const dependent = form.elements[target.dataset.resets];
    if (dependent) dependent.value = "";
    if (!byKeyboard) form.requestSubmit();
  });
  form.addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of [...formData]) if (!value) formData.delete(name);
  });
}

// On a phone the navigation scrolls sideways, and the current section may be out of sight.
const section = document.querySelector(".masthead [aria-current]");
if (section) section.parentElement.scrollLeft = section.offsetLeft - innerWidth / 2;
