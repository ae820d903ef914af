(async () => {
  // The text of each formula that sticks out of its paragraph or the window, or is cut off by a box around it.
  for (const fold of document.querySelectorAll("details")) fold.open = true;
  document.body.getBoundingClientRect();
  await document.fonts.ready;
  const isClipped = math => {
    const boxes = [math, ...math.querySelectorAll("mi, mn, mo, mtext")].map(part => part.getBoundingClientRect());
    const line = math.closest("p, li, dd, th, h2, h3, header, figcaption").getBoundingClientRect();
    const wrapper = math.parentNode.getBoundingClientRect();
    const cuts = getComputedStyle(math.parentNode).overflowY !== "visible";
    return boxes.some(box =>
      box.right > Math.min(line.right, innerWidth) + 1 || box.left < line.left - 1 ||
      (cuts && (box.right > wrapper.right + 1 || box.top < wrapper.top - 1 || box.bottom > wrapper.bottom + 1)));
  };
  return [...document.querySelectorAll("math")].filter(isClipped).map(math => math.textContent);
})()
