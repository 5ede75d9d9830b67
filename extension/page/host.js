/**
 * What the page modules need from whatever runs them. `bridge.js` provides it in the extension.
 *
 * No note or tag crosses this interface. They are shown and typed in frames that the page cannot
 * look into.
 */

/** @import { Selector, Span } from "../anchoring/text.js" */
/** @import { Visit } from "../records.js" */

/**
 * Where to paint an annotation.
 *
 * @typedef {{ref: string, colour: string, selector: Selector | null, paragraph: string | null}} Mark
 */

/**
 * @typedef {object} PageView
 * @property {Mark[]} marks
 * @property {string[] | null} savedText The notebooks' paragraphs; null if no reading is logged.
 */

/** @typedef {{paragraph: string, selector: Selector, withNote: boolean}} Passage */

/**
 * @typedef {object} WordClick
 * @property {string} paragraph
 * @property {Span} word
 * @property {Span[]} phrases What earlier clicks in this paragraph made into tags.
 */

/** @typedef {"card" | "tagBar"} FrameKind */
/** @typedef {{kind: FrameKind, refs?: string[], focus?: boolean}} FrameSubject */

/**
 * @typedef {object} Host
 * @property {(url: string) => Promise<PageView | null>} lookUp Null where nothing may be annotated.
 * @property {(url: string, passage: Passage) => Promise<{ref: string, hasQuestion: boolean}>} highlight
 * @property {(url: string, click: WordClick) => Promise<Span[]>} toggleWord Gives the new `phrases`.
 * @property {(url: string, subject: FrameSubject) => Promise<string>} openFrame Gives its address.
 * @property {(kind: FrameKind) => Promise<void>} frameClosed
 * @property {(url: string, visit: Visit) => Promise<void>} logReading
 * @property {() => Promise<boolean>} hasFocus Whether this is the front tab of the focused window.
 */

export {};
