import { drawIcons } from "./icon.js";

/**
 * The first match of a selector that the markup is known to hold.
 * @template {Element} [T=HTMLElement]
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => T} [_type] What the element is, for the type checker.
 * @returns {T}
 */
export function find(root, selector, _type) {
  const found = root.querySelector(selector);
  if (!found) throw new Error(`The page has no ${selector}`);
  return /** @type {T} */ (found);
}

/** A copy of the root element of a `<template>`, with its icons drawn. @param {string} templateId */
export function clone(templateId) {
  const { content } = find(document, `#${templateId}`, HTMLTemplateElement);
  drawIcons(content);
  return /** @type {HTMLElement} */ (document.importNode(content, true).firstElementChild);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {...(Node | string)} children
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Safari ends a composition before the keydown that confirmed it, which only its keyCode gives away.
 * @param {KeyboardEvent} event */
export function isComposing(event) {
  return event.isComposing || event.keyCode === 229;
}

/** The element around an event's target that matches. @param {Event} event @param {string} selector */
export function closest(event, selector) {
  return event.target instanceof Element
    ? /** @type {HTMLElement | null} */ (event.target.closest(selector))
    : null;
}

/** Writes only a change, since each write costs a layout. @param {Node} node @param {string} text */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * Like `replaceChildren`, but children that stay are not taken out, so they keep focus.
 * @param {Element} parent @param {Element[]} children
 */
export function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}
