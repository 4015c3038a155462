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
    const versions = form.elements[target.dataset.resets];
    if (versions) {
      // They are those of the framework that the page came with.
      versions.value = "";
      versions.disabled = !target.selectedOptions[0].defaultSelected;
    }
    if (!byKeyboard) form.requestSubmit();
  });
  form.addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of [...formData]) if (!value) formData.delete(name);
  });
}

// Back may bring a page as it was left, with the choice that led away from its answer.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  for (const form of document.querySelectorAll("form[autocomplete=off]")) {
    form.reset();
    for (const field of form.elements) field.disabled = false;
  }
});

// A link to one framework's answer opens its block.
const openTarget = () => document.querySelector(":target .block")?.setAttribute("open", "");
addEventListener("hashchange", openTarget);
addEventListener("load", openTarget);

// On a phone the navigation scrolls sideways, and the current section may be out of sight.
const section = document.querySelector(".masthead [aria-current]");
if (section) section.parentElement.scrollLeft = section.offsetLeft - innerWidth / 2;
