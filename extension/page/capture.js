/** What is saved of a live page. */

import { mainText } from "./main-text.js";
import { readParagraphs } from "./paragraphs.js";

/**
 * @param {Document | Element} root
 * @returns {import("../records.js").Capture}
 */
export function capturePage(root) {
  const paragraphs = mainText(readParagraphs(root));
  return {
    url: document.URL,
    title: document.title,
    language: language(),
    paragraphs: paragraphs.map(({ text }) => text),
    kinds: paragraphs.map(({ kind }) => kind),
  };
}

/** The first language that the page declares. */
function language() {
  const root = document.documentElement;
  const metas = document.querySelectorAll("meta[http-equiv=content-language i]");
  const declared = [
    root.getAttribute("lang"),
    root.getAttribute("xml:lang"),
    ...[...metas].map((meta) => meta.getAttribute("content")),
  ];
  return declared.map((tags) => tags?.split(",")[0].trim()).find(Boolean) ?? "";
}
