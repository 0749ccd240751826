export type ErrorKind =
  "io" | "bad-input" | "unsupported" | "limit" | "bad-argument" | "failed" | "device" | "cancelled";

/** What every function rejects with. Its message is one line: the file, the place and the cause. */
export class SinewError extends Error {
  override readonly name = "SinewError";
  readonly kind: ErrorKind;

  constructor(kind: ErrorKind, message: string) {
    super(message);
    this.kind = kind;
  }
}
