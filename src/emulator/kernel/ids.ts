import { createHash } from "node:crypto";

const digest = (text: string): string => createHash("sha256").update(text).digest("hex");

/** Ids that look random but come in the same order in every run, so that a seeded test can be replayed. */
export class Ids {
  #issued = 0;

  constructor(private readonly origin: string) {}

  /** Up to 64 lower-case hexadecimal digits. */
  hex(length: number): string {
    return digest(String(this.#issued++)).slice(0, length);
  }

  /** Up to 64 decimal digits, the first of which is 1 to 8, so that 19 of them fit an int64. */
  digits(length: number): string {
    const number = BigInt(`0x${this.hex(64)}`);
    return `${(number % 8n) + 1n}${number.toString().slice(1, length)}`;
  }

  uuid(): string {
    return `${this.hex(8)}-${this.hex(4)}-4${this.hex(3)}-8${this.hex(3)}-${this.hex(12)}`;
  }

  /** A credential that survives a reset, and that an emulator on another port does not accept. */
  secret(label: string): string {
    return digest(`${this.origin} ${label}`).slice(0, 32);
  }
}
