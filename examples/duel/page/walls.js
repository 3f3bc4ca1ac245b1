// Just enough of the rules for walls to predict with. The server corrects the rest.

/** The nearest wall along a ray from `from`, and how far it is. */
export function firstHit(walls, from, direction) {
  const [[x, y], [dx, dy]] = [from, direction];
  let hit = { distance: Infinity, along: [0, 0] };
  for (const [[ax, ay], [bx, by]] of walls) {
    const length = Math.hypot(bx - ax, by - ay);
    const [wx, wy] = [(bx - ax) / length, (by - ay) / length];
    const slant = dx * wy - dy * wx;
    const distance = ((ax - x) * wy - (ay - y) * wx) / slant;
    const at = ((ax - x) * dy - (ay - y) * dx) / slant;
    if (distance > 0 && distance < hit.distance && at >= 0 && at <= length) hit = { distance, along: [wx, wy] };
  }
  return hit;
}

/** Where a walker is after one short step: it stops a radius short of a wall, and slides along it. */
export function step(walls, position, direction, length, radius) {
  const [[x, y], [dx, dy]] = [position, direction];
  const { distance, along } = firstHit(walls, position, direction);
  const free = Math.max(0, Math.min(length, distance - radius));
  const from = [x + dx * free, y + dy * free];
  const push = dx * along[0] + dy * along[1];
  if (free === length || push === 0) return from;
  const slide = along.map((part) => part * Math.sign(push));
  const room = firstHit(walls, from, slide).distance - radius;
  const slid = Math.max(0, Math.min((length - free) * Math.abs(push), room));
  return [from[0] + slide[0] * slid, from[1] + slide[1] * slid];
}

export function unit([x, y]) {
  const length = Math.hypot(x, y) || 1;
  return [x / length, y / length];
}
