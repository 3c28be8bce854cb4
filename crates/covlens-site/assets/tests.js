/* global one, create, createLink, counted, loadData, revealRow */
/* exported startTests */

/**
 * @typedef {object} TestDetails Files are indexes of the site's.
 * @property {string | null} message
 * @property {[file: number, lines: number][]} reaches
 * @property {[file: number, line: number, mutator: string][]} kills
 */

/** @typedef {[path: string, page: string][]} SiteFiles */

/** @param {HTMLElement} page */
function startTests(page) {
  const testsPerPart = Number(page.dataset.testsPerPart);
  page.addEventListener('click', (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (target.dataset.test) {
      toggleTest(target, testsPerPart);
    }
  });
  const openLinkedTest = () => {
    const row = location.hash ? revealRow(location.hash.slice(1)) : undefined;
    if (row) {
      const button = one(row, 'button');
      row.scrollIntoView({ block: 'center' });
      button.focus();
      if (button.ariaExpanded !== 'true') {
        button.click();
      }
    }
  };
  openLinkedTest();
  addEventListener('hashchange', openLinkedTest);
}

/**
 * @param {HTMLElement} button
 * @param {number} testsPerPart
 */
async function toggleTest(button, testsPerPart) {
  const wasOpen = button.ariaExpanded === 'true';
  button.ariaExpanded = String(!wasOpen);
  if (wasOpen) {
    button.nextElementSibling?.remove();
    return;
  }
  const holder = create('div', 'test-details', []);
  button.after(holder);
  const index = Number(button.dataset.test);
  const partName = `tests-${Math.floor(index / testsPerPart)}`;
  const [part, files] = await Promise.all([loadData(partName), loadData('files')]);
  holder.append(...describeTest(index, part[index % testsPerPart], files));
}

/**
 * @param {number} index
 * @param {TestDetails} details
 * @param {SiteFiles} files
 * @returns {HTMLElement[]}
 */
function describeTest(index, { message, reaches, kills }, files) {
  const reached = reaches.map(([file, lines]) => {
    const [path, page] = files[file];
    const link = createLink(`${page}?view=test&test=${index}`, path);
    return create('li', '', [link, `: ${counted(lines, 'line')}`]);
  });
  const killed = kills.map(([file, line, mutator]) => {
    const [path, page] = files[file];
    const link = createLink(`${page}?view=mutants#L${line}`, `${path}:${line}`);
    return create('li', '', [link, ` ${mutator}`]);
  });
  const parts = message ? [create('pre', 'message', [message])] : [];
  parts.push(create('h2', '', [`Reaches ${counted(reached.length, 'file')}`]));
  parts.push(create('ul', '', reached));
  if (killed.length > 0) {
    parts.push(create('h2', '', [`Kills ${counted(killed.length, 'mutant')}`]));
    parts.push(create('ul', '', killed));
  }
  return parts;
}
