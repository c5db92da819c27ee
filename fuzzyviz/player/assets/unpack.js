// Read the bytes that packing.py wrote.

const TYPES = { uint8: Uint8Array, int32: Int32Array, float32: Float32Array, float64: Float64Array };
const HEADER_START = 8;

/** A flat typed array, with the shape of the table that it stands for. */
export class Table {
  constructor(values, shape) {
    this.values = values;
    this.shape = shape;
    this.rowSize = shape.slice(1).reduce((a, b) => a * b, 1);
  }

  row(index) {
    return this.values.subarray(index * this.rowSize, (index + 1) * this.rowSize);
  }

  slice(start, stop) {
    const values = this.values.subarray(start * this.rowSize, stop * this.rowSize);
    return this.shape.length === 1 ? values : new Table(values, [stop - start, ...this.shape.slice(1)]);
  }
}

class Track {
  constructor(rows, spans) {
    this.rows = rows instanceof Table ? rows : new Table(rows, [rows.length]);
    this.spans = spans;
  }

  /** A run that has ended holds its last step. */
  at(step) {
    return this.rows.slice(...this.spans.row(Math.min(step, this.spans.shape[0] - 1)));
  }
}

export async function unpack(packed) {
  const inflated = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const buffer = await new Response(inflated).arrayBuffer();
  const headerLength = new DataView(buffer).getUint32(0, true);
  const header = new TextDecoder().decode(new Uint8Array(buffer, HEADER_START, headerLength));
  const revive = (value) => {
    if (typeof value !== "object" || value === null) return value;
    if (value.dtype) {
      const length = value.shape.reduce((a, b) => a * b, 1);
      const values = new TYPES[value.dtype](buffer, HEADER_START + headerLength + value.offset, length);
      return value.shape.length === 1 ? values : new Table(values, value.shape);
    }
    for (const key of Object.keys(value)) value[key] = revive(value[key]);
    return value.track ? new Track(value.track, value.spans) : value;
  };
  return revive(JSON.parse(header));
}

/** A copy of a trace, with `change(value, name)` applied to each attribute that is not a plain object. */
export function mapAttributes(trace, change) {
  const entries = Object.entries(trace).map(([name, value]) => [
    name,
    value?.constructor === Object ? mapAttributes(value, change) : change(value, name),
  ]);
  return Object.fromEntries(entries);
}

export function traceAt(trace, step) {
  return mapAttributes(trace, (value) => (value instanceof Track ? value.at(step) : value));
}
