/** The form for one's own annotation. Every keystroke is stored, so closing it loses nothing. */

import { ask } from "./background.js";
import { button, element, row } from "./dom.js";

/** @import { Editable, ShownAnnotation } from "../records.js" */

const MAX_NOTE_LENGTH = 100_000;

/**
 * @param {ShownAnnotation} annotation
 * @param {() => void} onClose
 */
export function editor(annotation, onClose) {
  const { id } = annotation;
  const note = element("textarea", { rows: 3, maxLength: MAX_NOTE_LENGTH, dir: "auto" });
  const tags = element("input", { type: "text", placeholder: "Separate tags with commas" });
  const isPrivate = element("input", { type: "checkbox", checked: annotation.private });
  note.value = annotation.note;
  tags.value = annotation.tags.join(", ");

  /** @type {Editable} */
  let stored = { note: annotation.note, tags: annotation.tags, private: annotation.private };
  /** The fields typed in since the last save. The rest are passed on as they are stored. */
  const touched = new Set();
  /** @type {Promise<void>} */
  let saving = Promise.resolve();

  async function save() {
    if (!touched.size) return;
    const after = {
      note: note.value,
      tags: touched.has(tags) ? tags.value.split(",") : stored.tags,
      private: isPrivate.checked,
    };
    const sent = [...touched];
    touched.clear();
    try {
      stored = await ask("editAnnotation", { id, before: stored, after });
    } catch (error) {
      for (const field of sent) touched.add(field);
      throw error;
    }
    // What another device wrote meanwhile has been merged in.
    if (stored.note !== after.note) note.value = stored.note + note.value.slice(after.note.length);
    if (stored.private !== after.private) isPrivate.checked = stored.private;
    if (!sent.includes(tags) && !touched.has(tags)) tags.value = stored.tags.join(", ");
  }

  const saveInTurn = () => (saving = saving.then(save, save));

  async function finish() {
    await saveInTurn();
    await ask("finishEditing", { id });
    onClose();
  }

  const remove = button("Delete", deleteIfSure, "danger");
  async function deleteIfSure() {
    if (note.value && remove.textContent === "Delete") {
      remove.textContent = "Delete with its note?";
      return;
    }
    await Promise.allSettled([saving]);
    await ask("deleteAnnotation", { id });
    onClose();
  }

  const form = element(
    "form",
    { className: "stack" },
    element("label", {}, "Note", note),
    element("label", {}, "Tags", tags),
    element("label", { className: "choice" }, isPrivate, "Private: only you see it"),
    row(element("button", { className: "primary" }, "Done"), remove),
  );
  form.oninput = (event) => {
    touched.add(event.target);
    return saveInTurn();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    return finish();
  };
  form.onkeydown = (event) => {
    const submits = event.key === "Enter" && (event.ctrlKey || event.metaKey);
    if (event.isComposing || (event.key !== "Escape" && !submits)) return;
    event.stopPropagation();
    finish();
  };
  return form;
}
