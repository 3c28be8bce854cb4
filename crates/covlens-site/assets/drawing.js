/* exported drawArrows */

/** @typedef {{ from: HTMLElement, to: HTMLElement, kind: string }} Arrow */

const SVG_NAMESPACE = 'http://www.w3.org/2000/svg';
const LEAST_BEND = 36;

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @returns {Element}
 */
function createShape(tag, attributes) {
  const shape = document.createElementNS(SVG_NAMESPACE, tag);
  Object.entries(attributes).forEach(([name, value]) => shape.setAttribute(name, value));
  return shape;
}

/**
 * Replaces the arrows between the boxes of an element.
 * @param {HTMLElement} area
 * @param {Arrow[]} arrows
 * @param {Element | null} lit The box whose arrows stand out.
 */
function drawArrows(area, arrows, lit) {
  area.querySelector('.arrows')?.remove();
  const origin = area.getBoundingClientRect();
  const layer = createShape('svg', { class: 'arrows', 'aria-hidden': 'true' });
  for (const { from, to, kind } of arrows) {
    const group = createShape('g', { class: from === lit || to === lit ? `${kind} lit` : kind });
    const [line, head] = outlineOfArrow(from.getBoundingClientRect(), to.getBoundingClientRect());
    group.setAttribute('transform', `translate(${-origin.left} ${-origin.top})`);
    group.append(createShape('path', { class: 'line', d: line }), createShape('path', { d: head }));
    layer.append(group);
  }
  area.prepend(layer);
}

/**
 * It joins the sides that face each other, or the right ones of boxes that stand in one column.
 * @param {DOMRect} from
 * @param {DOMRect} to
 * @returns {[line: string, head: string]}
 */
function outlineOfArrow(from, to) {
  const startSide = to.right <= from.left ? -1 : 1;
  const endSide = to.left >= from.right ? -1 : 1;
  const [startX, startY] = [startSide > 0 ? from.right : from.left, from.top + from.height / 2];
  const [endX, endY] = [endSide > 0 ? to.right : to.left, to.top + to.height / 2];
  const bend = startSide === endSide ? LEAST_BEND : Math.abs(endX - startX) / 2;
  const controls = `${startX + startSide * bend} ${startY} ${endX + endSide * bend} ${endY}`;
  const tail = endX + endSide * 6;
  return [
    `M${startX} ${startY}C${controls} ${endX} ${endY}`,
    `M${tail} ${endY - 4}L${endX} ${endY}L${tail} ${endY + 4}`,
  ];
}
