// Laying a graph out: what follows an action goes to its right, and its branches below that. A long chain wraps.

export const NODE_WIDTH = 216;
const COLUMN = NODE_WIDTH + 44;
const GAP = 18;
// Between the rows of a chain, where the wire runs back to the left.
const LANE = 16;

/** How many columns fit into a width, at a zoom that can still be read. */
export const columnsIn = (width, zoom) => Math.max(3, Math.floor((width / zoom + COLUMN - NODE_WIDTH) / COLUMN));

/** From each address to `[x, y]`. `height(address)` and `portY(address, port)` are measured on the page. */
export function arrange(graph, height, portY, columns) {
  const places = {};
  const pinned = Object.keys(graph.nodes).filter((address) => graph.nodes[address].position);
  const boxes = pinned.map((address) => [...graph.nodes[address].position, height(address)]);

  function clearOfPinned(x, y, tall) {
    const isHit = ([left, top, size]) =>
      Math.abs(left - x) < NODE_WIDTH + GAP && y < top + size + GAP && top < y + tall + GAP;
    for (let hit; (hit = boxes.find(isHit)); ) y = hit[1] + hit[2] + GAP;
    return y;
  }

  const lowest = (top, floors) => Math.max(top, ...floors.filter(Number.isFinite));

  // `floors` has the first free y of each column. Rows after the first begin at the column `margin`.
  function placeChain(chain, origin, first, margin, top, floors) {
    for (let done = 0, column = first; done < chain.length; column = columns) {
      if (column >= columns) [column, top] = [margin, lowest(top, floors) + LANE];
      const row = chain.slice(done, done + columns - column);
      placeRow(row, origin, column, top, floors);
      done += row.length;
    }
    return lowest(top, floors);
  }

  function placeRow(row, origin, column, top, floors) {
    const y = lowest(top, floors.slice(column, column + row.length));
    const tops = row.map((address, index) => {
      const x = origin + (column + index) * COLUMN;
      const { position } = graph.nodes[address];
      const own = position ? y : clearOfPinned(x, y, height(address));
      places[address] = position ?? [x, own];
      floors[column + index] = own + height(address) + GAP;
      return own;
    });
    for (const [index, address] of [...row.entries()].reverse()) {
      const node = graph.nodes[address];
      for (const [port, inner] of Object.entries(node.branches)) {
        const level = tops[index] + portY(address, port) - portY(address, "in");
        placeChain(inner, origin, column + index + 1, node.home ? 0 : 1, level, floors);
      }
    }
  }

  let top = 0;
  for (const chain of [...graph.entries.map((address) => [address]), ...graph.loose]) {
    const head = graph.nodes[chain[0]];
    if (head.position && !head.home) {
      const column = Math.max(0, Math.min(columns - 1, Math.round(head.position[0] / COLUMN)));
      placeChain(chain, head.position[0] - column * COLUMN, column, 0, head.position[1], []);
    } else top = placeChain(chain, 0, head.home ? 0 : 1, 1, top, []) + GAP;
  }
  return places;
}

/** Each wire as `{source, port, target}`. */
export function wiresOf(graph) {
  const along = (chain) => chain.slice(1).map((target, index) => ({ source: chain[index], port: "next", target }));
  const branches = Object.entries(graph.nodes).flatMap(([source, node]) =>
    Object.entries(node.branches).flatMap(([port, chain]) =>
      chain.length ? [{ source, port, target: chain[0] }, ...along(chain)] : [],
    ),
  );
  return [...branches, ...graph.loose.flatMap(along)];
}

// From an inlet up to the wire that passes above its node.
const ABOVE_ROW = 32;

/** @type {(from: number[], to: number[]) => boolean} */
const runsBack = ([x1, y1], [x2, y2]) => x2 < x1 && y2 - y1 > ABOVE_ROW + 20;

export const middleOf = (from, to) => [
  (from[0] + to[0]) / 2,
  runsBack(from, to) ? to[1] - ABOVE_ROW : (from[1] + to[1]) / 2,
];

// How far right of its outlet a wire turns back. It differs by outlet, so that one node's wires do not share a line.
const TURNS = { next: 22, do: 16, else: 10 };

/** @type {(from: number[], to: number[], port?: string) => string} */
export function curve([x1, y1], [x2, y2], port = "next") {
  if (runsBack([x1, y1], [x2, y2])) {
    const lane = y2 - ABOVE_ROW;
    return `M${x1} ${y1}h${(TURNS[port] ?? TURNS.do) - 10}q10 0 10 10V${lane - 10}q0 10-10 10H${x2 - 6}q-10 0-10 10V${y2 - 10}q0 10 16 10`;
  }
  const reach = Math.max(28, Math.min(140, Math.abs(x2 - x1) / 2 + (x2 < x1 ? 60 : 0)));
  return `M${x1} ${y1}C${x1 + reach} ${y1} ${x2 - reach} ${y2} ${x2} ${y2}`;
}
