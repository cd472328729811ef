// The gallery's and the tutorial's analyses, and the built-in rules, as the bundler gathers them.

export interface Example {
  /** The name of its file. A tutorial's and the gallery's may be the same. */
  name: string;
  /** The heading that it is listed under. */
  subject: string;
  title: string;
  description: string;
  files: Record<string, string>;
  /** Its first chart, as SVG. */
  picture?: string;
}

export interface BuiltinRules {
  name: string;
  title: string;
}

export const TUTORIAL = "The tutorial, step by step";

export const exampleId = ({ subject, name }: Example) => (subject === TUTORIAL ? `tutorial/${name}` : name);
