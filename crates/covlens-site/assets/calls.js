/* global one, create, createLink, counted, loadData, drawArrows */
/* exported startCalls */

/**
 * @typedef {[path: string, service: string | null, page: string | null, isTest: boolean]} GraphFile
 * @typedef {[file: number, name: string, line: number, covered: number, total: number, signature: string]} GraphFunction
 * @typedef {[from: number, to: number, kind: number]} GraphCall
 * @typedef {[handler: number, name: string, page: string]} GraphApi
 * @typedef {{ files: GraphFile[], functions: GraphFunction[], calls: GraphCall[], apis: GraphApi[] }} CallGraph
 * @typedef {{ title: string, remark: string, target: string, members: number[], isChosen?: boolean }} Box
 * @typedef {{ columns: Box[][], trail: string[], about: (Node | string)[] }} Scene
 */

const CALL_KINDS = ['certain', 'possible', 'remote'];
/** A picture never has more, however large the system. The rest is a click away. */
const BOXES_IN_OVERVIEW = 30;
const BOXES_IN_COLUMN = 12;
const MOST_COLUMNS = 5;
const MOST_ARROWS = 90;
const MOST_MATCHES = 15;

/** @param {HTMLElement} page */
async function startCalls(page) {
  /** @type {CallGraph} */
  const graph = await loadData('calls');
  const search = /** @type {HTMLInputElement} */ (one(page, 'input'));
  const find = () => one(page, '#matches').replaceChildren(...matchesOf(graph, search.value));
  const show = () => {
    search.value = '';
    find();
    showScene(page, graph, sceneAt(graph, new URLSearchParams(location.hash.slice(1))));
  };
  search.addEventListener('input', find);
  addEventListener('hashchange', show);
  addEventListener('resize', show);
  show();
}

/**
 * @param {CallGraph} graph
 * @param {URLSearchParams} place
 * @returns {Scene}
 */
function sceneAt(graph, place) {
  const [chosen, skipped] = [Number(place.get('function') ?? NaN), Number(place.get('skip'))];
  return graph.functions[chosen]
    ? sceneAround(graph, chosen, skipped)
    : sceneWithin(graph, place.getAll('in'), skipped);
}

/**
 * @param {string} target
 * @param {string} className
 * @param {(Node | string)[]} children
 * @returns {HTMLElement}
 */
function linkWithin(target, className, children) {
  const link = create('a', className, children);
  link.setAttribute('href', `#${target}`);
  return link;
}

/**
 * @param {string[]} trail
 * @returns {string}
 */
function targetOf(trail) {
  return new URLSearchParams(trail.map((it) => ['in', it])).toString();
}

/**
 * @param {CallGraph} graph
 * @param {string} typed
 * @returns {HTMLElement[]}
 */
function matchesOf(graph, typed) {
  const wanted = typed.trim().toLowerCase();
  /** @type {[number, string, ...unknown[]][]} */
  const names = [...graph.apis];
  graph.functions.forEach(([, name], index) => names.push([index, name]));
  const matches = names.filter(
    ([index, name]) => wanted && name.toLowerCase().includes(wanted) && !fileOf(graph, index)[3],
  );
  matches.sort((a, b) => a[1].length - b[1].length);
  return matches.slice(0, MOST_MATCHES).map(([index, name]) => {
    const place = create('span', 'faint', [` ${fileOf(graph, index)[0]}`]);
    return create('li', 'name', [linkWithin(`function=${index}`, '', [name]), place]);
  });
}

/**
 * @param {CallGraph} graph
 * @param {number} index Of a function.
 * @returns {GraphFile}
 */
function fileOf(graph, index) {
  return graph.files[graph.functions[index][0]];
}

/**
 * Its service, if it has one, then its folders and its name.
 * @param {GraphFile} file
 * @returns {string[]}
 */
function trailOf([path, service]) {
  const names = path.replace(':/', ':').split('/');
  return service && service !== names[0] ? [service, ...names] : names;
}

/**
 * @param {CallGraph} graph
 * @param {number} index
 * @returns {Box}
 */
function boxOfFunction(graph, index) {
  const api = graph.apis.find((it) => it[0] === index);
  return {
    title: graph.functions[index][1],
    remark: api ? api[1] : fileOf(graph, index)[0],
    target: `function=${index}`,
    members: [index],
  };
}

/**
 * One page of a list, with a box that leads to the next.
 * @template T
 * @param {T[]} items
 * @param {{ skipped: number, limit: number, target: string }} paging
 * @param {(item: T) => Box} boxOf
 * @returns {Box[]}
 */
function pageOf(items, { skipped, limit, target }, boxOf) {
  const start = skipped < items.length ? skipped : 0;
  const boxes = items.slice(start, start + limit).map(boxOf);
  const left = items.length - boxes.length;
  const next = `${target}&skip=${start + limit}`;
  const more = { title: `${left} more`, remark: 'show others', target: next, members: [] };
  return left > 0 ? [...boxes, more] : boxes;
}

/**
 * A function between two rings of callers and two of callees.
 * @param {CallGraph} graph
 * @param {number} chosen
 * @param {number} skipped
 * @returns {Scene}
 */
function sceneAround(graph, chosen, skipped) {
  const seen = new Set([chosen]);
  const paging = { skipped, limit: BOXES_IN_COLUMN, target: `function=${chosen}` };
  /** @type {(ring: Box[], near: 0 | 1) => Box[]} */
  const beyond = (ring, near) => {
    const members = new Set(ring.flatMap((it) => it.members));
    const found = graph.calls.filter((it) => members.has(it[near])).map((it) => it[1 - near]);
    const fresh = [...new Set(found)].filter((it) => !seen.has(it));
    fresh.forEach((it) => seen.add(it));
    return pageOf(fresh, paging, (it) => boxOfFunction(graph, it));
  };
  const middle = [{ ...boxOfFunction(graph, chosen), isChosen: true }];
  const [callers, callees] = [beyond(middle, 1), beyond(middle, 0)];
  const [path, , page] = fileOf(graph, chosen);
  const [, , line, , , signature] = graph.functions[chosen];
  const apis = graph.apis.filter((it) => it[0] === chosen);
  return {
    columns: [beyond(callers, 1), callers, middle, callees, beyond(callees, 0)],
    trail: trailOf(fileOf(graph, chosen)),
    about: [
      create('code', 'name', [signature]),
      ' at ',
      page ? createLink(`${page}#L${line}`, `${path}:${line}`) : `${path}:${line}`,
      ...apis.flatMap((it) => [' serves ', createLink(it[2], it[1])]),
    ],
  };
}

/**
 * The services, folders, files or functions in one place, with the calls between them summed up.
 * @param {CallGraph} graph
 * @param {string[]} trail
 * @param {number} skipped
 * @returns {Scene}
 */
function sceneWithin(graph, trail, skipped) {
  const isWithin = (/** @type {string[]} */ names) => trail.every((it, at) => names[at] === it);
  const trails = graph.files.map((file) => (file[3] ? null : trailOf(file)));
  const callers = new Set(graph.calls.map((it) => it[0]));
  /** @type {Map<string | number, number[]>} */
  const groups = new Map();
  graph.functions.forEach(([file, name], index) => {
    const names = trails[file];
    if (names && isWithin(names) && (name !== '<top level>' || callers.has(index))) {
      const key = names[trail.length] ?? index;
      const members = groups.get(key) ?? [];
      members.push(index);
      groups.set(key, members);
    }
  });
  const largestFirst = [...groups].sort((a, b) => b[1].length - a[1].length);
  const onlyName = largestFirst.length === 1 && largestFirst[0][0];
  if (typeof onlyName === 'string') {
    return sceneWithin(graph, [...trail, onlyName], skipped);
  }
  const paging = { skipped, limit: BOXES_IN_OVERVIEW, target: targetOf(trail) };
  const boxes = pageOf(largestFirst, paging, ([key, members]) => {
    if (typeof key === 'number') {
      return boxOfFunction(graph, key);
    }
    const remark = counted(members.length, 'function');
    return { title: key, remark, target: targetOf([...trail, key]), members };
  });
  const about = ['Click a box to look into it, and point at one to see its calls.'];
  return { columns: inColumns(boxes, callsBetween(graph, boxes)), trail, about };
}

/**
 * One for each pair, the busiest first.
 * @param {CallGraph} graph
 * @param {Box[]} boxes
 * @returns {{ from: number, to: number, kind: number, count: number }[]}
 */
function callsBetween(graph, boxes) {
  const boxOf = new Map(boxes.flatMap((box, at) => box.members.map((it) => [it, at])));
  const pairs = new Map();
  for (const [caller, callee, kind] of graph.calls) {
    const [from, to] = [boxOf.get(caller), boxOf.get(callee)];
    if (from !== undefined && to !== undefined && from !== to) {
      const pair = pairs.get(`${from} ${to}`) ?? { from, to, kind, count: 0 };
      const isSurer = CALL_KINDS[pair.kind] === 'possible' || CALL_KINDS[kind] === 'remote';
      pairs.set(`${from} ${to}`, {
        from,
        to,
        kind: isSurer ? kind : pair.kind,
        count: pair.count + 1,
      });
    }
  }
  return [...pairs.values()].sort((a, b) => b.count - a.count);
}

/**
 * Callers stand left of what they call, as far as cycles and the room allow.
 * @param {Box[]} boxes
 * @param {{ from: number, to: number }[]} calls
 * @returns {Box[][]}
 */
function inColumns(boxes, calls) {
  const waiting = new Set(boxes.keys());
  const callersOf = (/** @type {number} */ box) =>
    calls.filter((it) => it.to === box && waiting.has(it.from)).length;
  /** @type {Box[][]} */
  const columns = [];
  while (waiting.size > 0) {
    const ordered = [...waiting].sort((a, b) => callersOf(a) - callersOf(b));
    const free = ordered.filter((it) => callersOf(it) === 0).length;
    const columnsLeft = MOST_COLUMNS - columns.length;
    const least = Math.max(1, waiting.size - (columnsLeft - 1) * BOXES_IN_COLUMN);
    const fair = Math.ceil(waiting.size / columnsLeft);
    const taken = ordered.slice(0, Math.max(least, Math.min(free || fair, BOXES_IN_COLUMN)));
    taken.forEach((it) => waiting.delete(it));
    columns.push(taken.map((it) => boxes[it]));
  }
  return columns;
}

/**
 * @param {CallGraph} graph
 * @param {Box} box
 * @returns {HTMLElement}
 */
function elementOf(graph, box) {
  const sum = (/** @type {3 | 4} */ field) =>
    box.members.reduce((total, it) => total + graph.functions[it][field], 0);
  const [covered, total] = [sum(3), sum(4)];
  const shade = covered === 0 ? 'bad' : covered < total ? 'fair' : 'good';
  const figures = total > 0 ? `${covered}/${total} · ` : '';
  const element = linkWithin(box.target, total > 0 ? `node ${shade}` : 'node', [
    create('strong', '', [box.title]),
    create('span', 'faint', [figures + box.remark]),
  ]);
  element.title = `${box.title}\n${figures}${box.remark}`;
  element.classList.toggle('chosen', Boolean(box.isChosen));
  return element;
}

/**
 * @param {HTMLElement} page
 * @param {CallGraph} graph
 * @param {Scene} scene
 */
function showScene(page, graph, { columns, trail, about }) {
  const steps = trail.map((name, at) => linkWithin(targetOf(trail.slice(0, at + 1)), '', [name]));
  one(page, '#whereabouts').replaceChildren(linkWithin('', '', ['Everything']), ...steps);
  one(page, '#about').replaceChildren(...about);

  const filled = columns.filter((it) => it.length > 0);
  const elements = filled.map((column) => column.map((box) => elementOf(graph, box)));
  const area = create(
    'div',
    'columns',
    elements.map((it) => create('div', '', it)),
  );
  one(page, '#drawing').replaceChildren(area);

  const boxes = elements.flat();
  const arrows = callsBetween(graph, filled.flat()).map((it) => ({
    from: boxes[it.from],
    to: boxes[it.to],
    kind: CALL_KINDS[it.kind],
  }));
  const light = (/** @type {EventTarget | null} */ target) => {
    const lit = /** @type {Element} */ (target).closest('.node');
    const shown = arrows.filter((it, at) => at < MOST_ARROWS || it.from === lit || it.to === lit);
    drawArrows(area, shown, lit);
  };
  area.addEventListener('pointerover', (event) => light(event.target));
  area.addEventListener('focusin', (event) => light(event.target));
  light(area);
}
