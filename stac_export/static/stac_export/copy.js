// A page on plain HTTP has no clipboard API, so the code is selected and copied as a person would.
for (const button of document.querySelectorAll("[data-copies]")) {
  const label = button.textContent;
  button.addEventListener("click", () => {
    getSelection().selectAllChildren(document.getElementById(button.dataset.copies));
    if (document.execCommand("copy")) button.textContent = button.dataset.done;
  });
  button.addEventListener("blur", () => (button.textContent = label));
}
