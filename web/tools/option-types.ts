// The TypeScript types of a recipe's options, written from the library's table.
import type { Option } from "../package/src/types.ts";

/** A recipe gives these a richer type than the command's flag has. */
const declaredByRecipe = ["input", "output", "task", "motions", "hold", "wear", "markers"];

function typeOf(option: Option): string {
  const types: Partial<Record<Option["type"], string>> = {
    flag: "boolean",
    number: "number",
    "whole-number": "number",
    choice: option.choices.map((choice) => JSON.stringify(choice)).join(" | "),
  };
  const one = types[option.type] ?? "string";
  return option.repeats ? `${one} | (${one})[]` : one;
}

function declare(name: string, options: Option[]): string {
  const members = [...Map.groupBy(options, (option) => option.name)].map(([key, rows]) => {
    const help = rows.map(
      (row) => row.help + (row.fallback && row.type !== "flag" ? `. Default: ${row.fallback}` : ""),
    );
    const types = [...new Set(rows.map(typeOf))].join(" | ");
    return `  /** ${help.join(". ").replaceAll("*/", "* /")}. */\n  ${JSON.stringify(key)}?: ${types};\n`;
  });
  return `export interface ${name} {\n${members.join("")}}\n`;
}

export function optionTypes(options: Option[]): string {
  const usedIn = (...uses: Option["uses"]) => options.filter((option) => uses.some((use) => option.uses.includes(use)));
  const ofRecipe = usedIn("convert", "bind", "rig", "animate").filter(({ name }) => !declaredByRecipe.includes(name));
  return [
    "// Generated from the library's table of options.\n",
    declare("RecipeOptions", ofRecipe),
    declare("MotionOptions", usedIn("motion")),
    declare("PropOptions", usedIn("prop")),
    declare("GarmentOptions", usedIn("garment")),
  ].join("\n");
}
