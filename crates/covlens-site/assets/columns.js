/* global all, one, recall, remember */
/* exported Columns */

/** A pointer that moves fewer pixels has clicked. */
const LEAST_DRAG = 6;

/** The order of a table's columns, which dragging or Shift with an arrow key changes. */
class Columns {
  /**
   * @param {HTMLElement} holder
   * @param {(heading: HTMLElement) => void} onClick
   */
  constructor(holder, onClick) {
    this.table = one(holder, 'table');
    this.storageName = `columns of ${holder.id}`;
    this.headings = all(this.table, 'th');
    this.titles = this.headings.map((it) => it.textContent.trim());
    /** @type {WeakMap<Element, Element[]>} */
    this.cellsAsWritten = new WeakMap();
    /** For each place from the left, the index that its column was written with. */
    this.order = this.recalledOrder();
    this.hasJustDragged = false;
    this.arrangeAll();
    for (const heading of this.headings) {
      heading.addEventListener('pointerdown', (event) => this.beginDrag(heading, event));
      heading.addEventListener('keydown', (event) => this.moveByKey(heading, event));
      heading.addEventListener('click', () => this.hasJustDragged || onClick(heading));
    }
  }

  /** @returns {number[]} Columns that the remembered order lacks come last. */
  recalledOrder() {
    const { titles } = this;
    const recalled = (recall(this.storageName) ?? '').split('\n').map((it) => titles.indexOf(it));
    return [...new Set([...recalled.filter((it) => it >= 0), ...titles.keys()])];
  }

  /**
   * @param {Element} row
   * @returns {HTMLElement[]} In the order that they were written.
   */
  cellsOf(row) {
    if (!this.cellsAsWritten.has(row)) {
      this.cellsAsWritten.set(row, Array.from(row.children));
    }
    return /** @type {HTMLElement[]} */ (this.cellsAsWritten.get(row));
  }

  /** @param {Element} row */
  arrange(row) {
    const cells = this.cellsOf(row);
    if (this.order.some((index, place) => row.children[place] !== cells[index])) {
      row.append(...this.order.map((index) => cells[index]));
    }
  }

  arrangeAll() {
    all(this.table, 'tr').forEach((row) => this.arrange(row));
  }

  /**
   * @param {HTMLElement} heading
   * @returns {number}
   */
  placeOf(heading) {
    return this.order.indexOf(this.headings.indexOf(heading));
  }

  /**
   * @param {HTMLElement} heading
   * @param {number} place
   */
  move(heading, place) {
    this.order.splice(place, 0, ...this.order.splice(this.placeOf(heading), 1));
    this.arrangeAll();
    remember(this.storageName, this.order.map((it) => this.titles[it]).join('\n'));
  }

  /**
   * @param {HTMLElement} heading
   * @param {KeyboardEvent} event
   */
  moveByKey(heading, event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step && event.shiftKey) {
      event.preventDefault();
      this.move(heading, Math.max(0, this.placeOf(heading) + step));
      one(heading, 'button').focus();
    }
  }

  /**
   * @param {number} x
   * @returns {HTMLElement | undefined}
   */
  headingAt(x) {
    return this.headings.find((heading) => {
      const { left, right } = heading.getBoundingClientRect();
      return left <= x && x < right;
    });
  }

  /**
   * @param {HTMLElement} heading
   * @param {PointerEvent} start
   */
  beginDrag(heading, start) {
    if (start.button !== 0) {
      return;
    }
    const listening = new AbortController();
    const { signal } = listening;
    /** @type {HTMLElement | undefined} */
    let target;
    const unmark = () => target?.classList.remove('drop-before', 'drop-after');

    /** @param {PointerEvent} event */
    const follow = (event) => {
      if (!this.hasJustDragged && Math.abs(event.clientX - start.clientX) < LEAST_DRAG) {
        return;
      }
      this.hasJustDragged = true;
      heading.classList.add('dragged');
      unmark();
      target = this.headingAt(event.clientX);
      if (target && target !== heading) {
        const isToLeft = this.placeOf(target) < this.placeOf(heading);
        target.classList.add(isToLeft ? 'drop-before' : 'drop-after');
      }
    };

    /** @param {PointerEvent} event */
    const end = (event) => {
      listening.abort();
      unmark();
      heading.classList.remove('dragged');
      if (target && event.type === 'pointerup') {
        this.move(heading, this.placeOf(target));
      }
      // The click that ends a drag comes next, and must not sort.
      setTimeout(() => (this.hasJustDragged = false));
    };

    addEventListener('pointermove', follow, { signal });
    addEventListener('pointerup', end, { signal });
    addEventListener('pointercancel', end, { signal });
  }
}
