// Answers a Mermaid source with SVG text, or with nothing if it is not a diagram.
import { mermaid } from "../../vendor/mermaid.js";

mermaid.initialize({ securityLevel: "strict" });

onmessage = async ({ data: source }) => {
  const drawn = await mermaid.render("diagram", source).catch(() => undefined);
  postMessage(drawn?.svg);
};
