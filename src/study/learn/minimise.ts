const MEMORY = 10;

/** Returns the loss at `point`, and adds its gradient to the zeros in `gradient`. */
export type Objective = (point: Float64Array, gradient: Float64Array) => number;

/** Kept apart from the general `dot`, so that V8 sees one kind of array in each. */
function inner(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

const plus = (a: Float64Array, factor: number, b: Float64Array) => a.map((value, i) => value + factor * b[i]);

/** L-BFGS with a backtracking line search, from zeros. It stops when a step gains less than `tolerance` of the loss. */
export function minimise(objective: Objective, size: number, steps = 200, tolerance = 1e-5): Float64Array {
  const at = (point: Float64Array) => {
    const gradient = new Float64Array(size);
    return { point, gradient, loss: objective(point, gradient) };
  };
  const history: { move: Float64Array; change: Float64Array; curvature: number }[] = [];
  let current = at(new Float64Array(size));

  for (let step = 0; step < steps; step++) {
    let direction: Float64Array = current.gradient;
    const weights = history.map(({ move, change, curvature }) => {
      const weight = inner(move, direction) / curvature;
      direction = plus(direction, -weight, change);
      return weight;
    });
    const [latest] = history;
    const scale = latest
      ? latest.curvature / inner(latest.change, latest.change)
      : 1 / Math.sqrt(inner(direction, direction) || 1);
    direction = direction.map((value) => value * scale);
    for (let i = history.length - 1; i >= 0; i--) {
      const { move, change, curvature } = history[i];
      direction = plus(direction, weights[i] - inner(change, direction) / curvature, move);
    }

    const slope = inner(direction, current.gradient);
    let next = at(plus(current.point, -1, direction));
    for (let length = 0.5; !(next.loss <= current.loss - 2e-4 * length * slope); length /= 2) {
      if (length < 1e-6) return current.point;
      next = at(plus(current.point, -length, direction));
    }
    if (current.loss - next.loss <= tolerance * Math.abs(current.loss)) return next.point;

    const [move, change] = [plus(next.point, -1, current.point), plus(next.gradient, -1, current.gradient)];
    const curvature = inner(move, change);
    if (curvature > 0) history.unshift({ move, change, curvature });
    history.splice(MEMORY);
    current = next;
  }
  return current.point;
}
