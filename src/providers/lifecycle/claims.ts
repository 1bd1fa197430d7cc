import type { Value } from "../../diff";
import { isSamePlace } from "../../resources/connections";

/** What the resources of this deploy declare, so that a rename or a twin cannot take it away from them. */
export class Claims {
  private readonly places = new Map<string, Value[]>();

  add(place: Value, parent: string, items: readonly string[]): void {
    for (const item of items) {
      const key = JSON.stringify([parent, item]);
      if (!this.has(place, parent, item)) this.places.set(key, [...(this.places.get(key) ?? []), place]);
    }
  }

  has(place: Value, parent: string, item: string): boolean {
    return this.places.get(JSON.stringify([parent, item]))?.some((other) => isSamePlace(place, other)) ?? false;
  }
}
