// The built entry exports these stand-ins, so that importing the package loads no schema. Getters would not do, as an
// ES module reads every export when it imports one. `tools/build/lazy-entry.ts` writes the list.
import { CustomResource } from "@pulumi/pulumi";

type ResourceClass = typeof CustomResource;
type AnyFunction = (...args: unknown[]) => unknown;

/** A subclass of the class that `load` gives, which is loaded when the first resource is made. */
export function lazyResource(name: string, load: () => ResourceClass): ResourceClass {
  let isLoaded = false;
  class Lazy extends CustomResource {
    constructor(...args: ConstructorParameters<ResourceClass>) {
      if (!isLoaded) {
        const loaded = load();
        // `super` looks up the parent class when it is called, so it runs the constructor of the loaded class.
        Object.setPrototypeOf(Lazy, loaded);
        Object.setPrototypeOf(Lazy.prototype, loaded.prototype);
        isLoaded = true;
      }
      super(...args);
    }
  }
  return Object.defineProperty(Lazy, "name", { value: name });
}

/** Calls the function that `load` gives, which is loaded on the first call. */
export function lazyFunction(name: string, load: () => AnyFunction): AnyFunction {
  let loaded: AnyFunction | undefined;
  const lazy: AnyFunction = (...args) => (loaded ??= load())(...args);
  return Object.defineProperty(lazy, "name", { value: name });
}
