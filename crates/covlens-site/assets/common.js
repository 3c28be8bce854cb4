'use strict';

/* exported all, one, create, createLink, fromRoot, recall, remember, loadData, receiveData */
/* exported counted, offerViews, forgetData */

/**
 * @param {ParentNode} parent
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
function all(parent, selector) {
  return Array.from(parent.querySelectorAll(selector), (it) => /** @type {HTMLElement} */ (it));
}

/**
 * For what the templates always hold.
 * @param {ParentNode} parent
 * @param {string} selector
 * @returns {HTMLElement}
 */
function one(parent, selector) {
  return /** @type {HTMLElement} */ (parent.querySelector(selector));
}

/**
 * Strings become text, never markup.
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 * @returns {HTMLElement}
 */
function create(tag, className, children) {
  const element = document.createElement(tag);
  element.className = className;
  children.forEach((child) => element.append(child));
  return element;
}

/**
 * @param {string} address
 * @returns {string}
 */
function fromRoot(address) {
  return document.documentElement.dataset.root + address;
}

/**
 * @param {string} address From the site's root.
 * @param {string} text
 * @returns {HTMLElement}
 */
function createLink(address, text) {
  const link = create('a', 'name', [text]);
  link.setAttribute('href', fromRoot(address));
  return link;
}

/**
 * @param {number} count
 * @param {string} noun
 * @returns {string}
 */
function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * @param {string} name
 * @returns {string | null}
 */
function recall(name) {
  try {
    return localStorage.getItem(`covlens ${name}`);
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string} value
 */
function remember(name, value) {
  try {
    localStorage.setItem(`covlens ${name}`, value);
  } catch {
    // Where the browser forbids storage, the choice lasts as long as the page.
  }
}

/** @type {Map<string, PromiseWithResolvers<any>>} */
const dataByName = new Map();

/**
 * Data comes as a script that calls `receiveData`.
 * @param {string} name
 * @returns {Promise<any>}
 */
function loadData(name) {
  let data = dataByName.get(name);
  if (!data) {
    data = Promise.withResolvers();
    dataByName.set(name, data);
    const script = document.createElement('script');
    script.src = fromRoot(`data/${name}.js`);
    script.onerror = data.reject;
    document.head.append(script);
  }
  return data.promise;
}

/** For a page whose record has moved on. What is still being loaded is waited for. */
function forgetData() {
  dataByName.forEach((data, name) => data.promise.then(() => dataByName.delete(name)));
}

/**
 * @param {string} name
 * @param {unknown} data
 */
function receiveData(name, data) {
  dataByName.get(name)?.resolve(data);
}

/**
 * Ties the radio buttons to `data-view`, to the parts marked `data-of`, and to `?view=`.
 * @param {HTMLElement} page
 */
function offerViews(page) {
  const choices = /** @type {HTMLInputElement[]} */ (all(page, 'input[name=view]'));
  /** @param {HTMLInputElement} choice */
  const show = (choice) => {
    choice.checked = true;
    page.dataset.view = choice.value;
    for (const part of all(page, '[data-of]')) {
      part.hidden = !part.dataset.of?.split(' ').includes(choice.value);
    }
  };
  const wanted = new URLSearchParams(location.search).get('view');
  show(choices.find((it) => it.value === wanted) ?? choices[0]);
  for (const choice of choices) {
    choice.addEventListener('change', () => {
      show(choice);
      const address = new URL(location.href);
      address.searchParams.set('view', choice.value);
      history.replaceState(null, '', address);
    });
  }
}
