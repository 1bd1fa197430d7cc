import type { Input, Output, Resource } from "@pulumi/pulumi";

type DeepInput<T> = unknown extends T
  ? unknown
  : [T] extends [string | number | boolean | Resource | undefined]
    ? Input<T>
    : Input<Within<T>>;

type Within<T> = T extends readonly (infer Entry)[] ? readonly DeepInput<Entry>[] : T extends object ? Inputs<T> : T;

/** Arguments as a program writes them: any value, at any depth, may be a promise or another resource's output. */
export type Inputs<T> = { [Key in keyof T]: DeepInput<T[Key]> };

/** Every argument is an output too, holding what is declared. */
export type Outputs<T> = { readonly [Key in keyof T]-?: Output<T[Key]> };

/** The same arguments with these optional, since a resource may be given in their place, or they have a default. */
export type Optional<T, Key extends keyof T> = Omit<T, Key> & Partial<Pick<T, Key>>;
