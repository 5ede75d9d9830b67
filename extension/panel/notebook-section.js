/** Choosing, or making, the notebook that new annotations go to. */

import { ask } from "./background.js";
import { byId, redraw } from "./dom.js";

const picker = byId("notebook", HTMLSelectElement);
const opener = byId("new-notebook", HTMLButtonElement);
const form = byId("notebook-form", HTMLFormElement);
const title = byId("notebook-title", HTMLInputElement);

/** @param {import("./panel.js").PanelState} state */
export function drawNotebooks({ notebooks, chosenId }) {
  const choices = notebooks
    .filter(({ own }) => own)
    .map(({ id, title, visibility }) => ({
      id,
      label: visibility === "private" ? title : `${title} (shared)`,
    }));
  if (!choices.length) choices.push({ id: chosenId, label: "My notebook (new)" });
  redraw(picker, [choices, chosenId], () =>
    choices.map(({ id, label }) => new Option(label, String(id), false, id === chosenId)),
  );
}

/** @param {boolean} open */
function showForm(open) {
  form.hidden = !open;
  opener.ariaExpanded = String(open);
  (open ? title : picker).focus();
}

picker.onchange = () => ask("chooseNotebook", { notebookId: Number(picker.value) });
opener.onclick = () => showForm(opener.ariaExpanded === "false");
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  // A second press while the first is on its way would make a second notebook.
  form.inert = true;
  try {
    await ask("createNotebook", { title: title.value.trim() });
  } finally {
    form.inert = false;
  }
  form.reset();
  showForm(false);
});
