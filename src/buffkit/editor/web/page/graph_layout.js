// Laying a graph out: what follows an action goes to its right, and its branches below that.

export const NODE_WIDTH = 216;
const COLUMN = NODE_WIDTH + 44;
const GAP = 18;

/** From each address to `[x, y]`. `height(address)` and `portY(address, port)` are measured on the page. */
export function arrange(graph, height, portY) {
  const places = {};
  const pinned = Object.keys(graph.nodes).filter((address) => graph.nodes[address].position);
  const boxes = pinned.map((address) => [...graph.nodes[address].position, height(address)]);

  function clearOfPinned(x, y, tall) {
    const isHit = ([left, top, size]) =>
      Math.abs(left - x) < NODE_WIDTH + GAP && y < top + size + GAP && top < y + tall + GAP;
    for (let hit; (hit = boxes.find(isHit)); ) y = hit[1] + hit[2] + GAP;
    return y;
  }

  // `floors` has the first free y of each column.
  function placeChain(chain, origin, column, top, floors) {
    const y = Math.max(top, ...floors.slice(column, column + chain.length).filter(Number.isFinite));
    const tops = chain.map((address, index) => {
      const x = origin + (column + index) * COLUMN;
      const { position } = graph.nodes[address];
      const own = position ? y : clearOfPinned(x, y, height(address));
      places[address] = position ?? [x, own];
      floors[column + index] = own + height(address) + GAP;
      return own;
    });
    for (let index = chain.length - 1; index >= 0; index--) {
      const address = chain[index];
      for (const [port, inner] of Object.entries(graph.nodes[address].branches)) {
        placeChain(
          inner,
          origin,
          column + index + 1,
          tops[index] + portY(address, port) - portY(address, "in"),
          floors,
        );
      }
    }
    return Math.max(top, ...floors.filter(Number.isFinite));
  }

  let top = 0;
  for (const chain of [...graph.entries.map((address) => [address]), ...graph.loose]) {
    const head = graph.nodes[chain[0]];
    if (head.position && !head.home) placeChain(chain, head.position[0], 0, head.position[1], []);
    else top = placeChain(chain, 0, head.home ? 0 : 1, top, []) + GAP;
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

/** @type {(from: number[], to: number[]) => string} */
export function curve([x1, y1], [x2, y2]) {
  const reach = Math.max(28, Math.min(140, Math.abs(x2 - x1) / 2 + (x2 < x1 ? 60 : 0)));
  return `M${x1} ${y1}C${x1 + reach} ${y1} ${x2 - reach} ${y2} ${x2} ${y2}`;
}
