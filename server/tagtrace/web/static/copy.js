// A button with `data-copy` copies the field of that id. Without scripts it stays hidden.

for (const button of document.querySelectorAll("button")) {
  const field = document.getElementById(button.dataset.copy ?? "");
  // Browsers offer the clipboard only over HTTPS and on this computer's own addresses.
  if (field instanceof HTMLInputElement && navigator.clipboard) {
    button.hidden = false;
    button.addEventListener("click", async () => {
      await navigator.clipboard.writeText(field.value);
      button.textContent = "Copied";
    });
  }
}
export {};
