// Keeps labels apart.

const CELL = 4;

/** Which parts of the screen are taken. */
export class Room {
  constructor(width, height) {
    this.columns = Math.ceil(width / CELL);
    this.rows = Math.ceil(height / CELL);
    this.taken = new Uint8Array(this.columns * this.rows);
  }

  /** Calls `visit` with each stretch of cells under a box, given by its centre, until one gives true. */
  someRow([x, y, width, height], visit) {
    const [left, right] = [x - width / 2, x + width / 2].map((edge) => Math.floor(edge / CELL));
    const [top, bottom] = [y - height / 2, y + height / 2].map((edge) => Math.floor(edge / CELL));
    if (left < 0 || top < 0 || right >= this.columns || bottom >= this.rows) return true;
    for (let row = top; row <= bottom; row++) {
      if (visit(row * this.columns + left, row * this.columns + right + 1)) return true;
    }
    return false;
  }

  isFree(box) {
    return !this.someRow(box, (start, stop) => this.taken.subarray(start, stop).includes(1));
  }

  take(box) {
    this.someRow(box, (start, stop) => void this.taken.fill(1, start, stop));
  }
}
