// What a saved game must come back as. It leaves out the advice, which a new model changes.

/** The turn, the life totals and the library's size, and the names in each zone. */
export async function position(page) {
  await page.locator(".board").waitFor();
  const figures = await page.locator(".figure dd").allTextContents();
  const zones = {};
  for (const zone of ["Hand", "Battlefield", "Graveyard", "Exile", "Stack, top first"]) {
    const faces = page.locator(`[aria-label="${zone}"] > .cards > .card`);
    const names = await faces.evaluateAll((faces) =>
      faces.flatMap((face) => {
        const copies = Number(face.querySelector(".copies")?.textContent.slice(1) ?? 1);
        return Array(copies).fill(face.querySelector("b").textContent);
      }),
    );
    zones[zone] = names.sort();
  }
  return { figures: figures.filter((figure) => /\d/.test(figure)), zones };
}
