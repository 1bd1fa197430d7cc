import { invalidParameter } from "./reply";

export interface Page<T> {
  items: T[];
  next?: string;
  previous?: string;
}

const tokenFor = (offset: number): string => Buffer.from(`offset=${offset}`).toString("base64");

function offsetOf(token: string): number {
  const offset = /^offset=(\d+)$/.exec(Buffer.from(token, "base64").toString())?.[1];
  if (offset === undefined || tokenFor(Number(offset)) !== token) throw invalidParameter("Invalid page token.");
  return Number(offset);
}

/** Pages by position, so a list that changes between two calls can skip or repeat an item. */
export function pageOf<T>(all: T[], size: number, token?: string): Page<T> {
  const start = token ? offsetOf(token) : 0;
  return {
    items: all.slice(start, start + size),
    next: start + size < all.length ? tokenFor(start + size) : undefined,
    previous: start > 0 ? tokenFor(Math.max(0, start - size)) : undefined,
  };
}
