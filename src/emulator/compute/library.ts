import _ from "lodash";
import { z } from "zod";

const path = z.string().optional();
const published = z.looseObject({ package: z.string(), repo: z.string().optional() }).optional();

/** A library's identity is the whole of this, exactly as it was sent. */
export const Library = z
  .object({
    jar: path,
    whl: path,
    egg: path,
    requirements: path,
    pypi: published,
    cran: published,
    maven: z
      .looseObject({ coordinates: z.string(), repo: z.string().optional(), exclusions: z.array(z.string()).optional() })
      .transform(({ exclusions, ...maven }) => ({ ...maven, ...(exclusions?.length ? { exclusions } : {}) }))
      .optional(),
  })
  .refine((library) => _.size(library) === 1, "expected exactly one kind of library");
export type Library = z.infer<typeof Library>;

/** The package, coordinates or path. */
export function shortName({ pypi, cran, maven, jar, whl, egg, requirements }: Library): string {
  return pypi?.package ?? cran?.package ?? maven?.coordinates ?? jar ?? whl ?? egg ?? requirements ?? "";
}

/** A PyPI package's name without its version. */
export function pypiName({ pypi }: Library): string | undefined {
  return pypi?.package.split(/[^\w.-]/)[0];
}
