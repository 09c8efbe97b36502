export interface Size {
  width: number;
  height: number;
}

export interface Rectangle extends Size {
  x: number;
  y: number;
}

export interface Grid {
  rows: number;
  cols: number;
}

/** UTF-16 offsets, the end excluded. */
export interface Span {
  start: number;
  end: number;
}
