import { mermaid } from "../../vendor/mermaid.js";
import { element } from "../ui/dom.js";

mermaid.initialize({ securityLevel: "strict" });

/** The picture of a Mermaid source, if it has one. As an image it can neither run script nor fetch anything.
 * @param {string} source */
export async function diagram(source) {
  try {
    const { svg } = await mermaid.render("diagram", source);
    const [width, height] = /viewBox="\S+ \S+ (\S+) (\S+)"/.exec(svg)?.slice(1).map(Number) ?? [];
    const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
    return element("img", { className: "diagram", alt: `Diagram: ${source}`, width, height, src });
  } catch {
    return undefined;
  }
}
