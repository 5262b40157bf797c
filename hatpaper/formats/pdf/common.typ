// What the paper and the handouts share: making pictures, formulas and tables fit the page.

#let spare-fonts = ("Libertinus Serif", "DejaVu Sans", "New Computer Modern Math")
// Large print is never made smaller to fit: its tables are split, and its formulas wrap.
#let large-print = float(sys.inputs.at("crowding", default: "1")) > 1
#let least-scale = if large-print { 0.97 } else { 0.7 }
#let horizontalrule = line(length: 100%, stroke: 0.4pt)

// Content without the paragraph breaks that pandoc puts around it.
#let trimmed(body) = {
  let parts = body.fields().at("children", default: (body,))
  let filled = range(parts.len()).filter(at => parts.at(at) not in ([ ], parbreak()))
  if filled != () { parts.slice(filled.first(), filled.last() + 1).join() }
}

#let shrunk(body, factor) = scale(body, factor * 100%, reflow: true)

// At its own size, unless that is wider than the text or taller than a page.
#let fitted(picture) = context {
  let natural = measure(picture)
  box(layout(room => {
    let factor = calc.min(1, room.width / natural.width, 200mm / natural.height)
    shrunk(box(width: natural.width, picture), factor)
  }))
}

// What formulas.py calls within a formula.
#let large(..body) = math.display(body.pos().sum(default: []), cramped: false)
#let modest(..body) = math.inline(body.pos().sum(default: []), cramped: false)
#let phantom(..body) = hide(body.pos().sum(default: []))
#let framed(formula, ..look) = context {
  let set-to(edge) = text(top-edge: "bounds", bottom-edge: edge, { set par(leading: 99em); $formula$ })
  let depth = measure(set-to("bounds")).height - measure(set-to("baseline")).height
  box(set-to("bounds"), baseline: depth + 3pt, ..look)
}
#let boxed(..body) = framed(large(..body), stroke: 0.5pt, inset: 3pt)
#let arranged((kind, rules, bars), ..rows) = {
  let lines = kind in ("aligned", "gathered")
  let size = if lines { large } else if kind == "smallmatrix" { math.script } else { modest }
  let (height, width) = (rows.pos().len(), rows.at(0).len())
  let within(places, end) = places.filter(at => 0 < at and at < end)
  let drawn = math.mat(
    ..rows.pos().map(row => row.map(size)),
    delim: none,
    augment: (hline: within(rules, height), vline: within(bars, width), stroke: 0.4pt),
    column-gap: if lines { 2em } else { 1em },
    row-gap: if lines or rules != () { 0.6em } else { 0.25em },
  )
  let edges = (top: 0 in rules, bottom: height in rules, left: 0 in bars, right: width in bars)
  let stroke = edges.pairs().map(((side, ruled)) => (side, if ruled { 0.4pt })).to-dict()
  if true in edges.values() { framed(drawn, stroke: stroke, inset: 3pt) } else { drawn }
}

#let has-fraction(value) = if type(value) == content {
  value.func() == math.frac or value.fields().values().any(has-fraction)
} else { type(value) == array and value.any(has-fraction) }

// Columns share the width as they do in a browser: each gets at least its longest word, and only
// columns of prose give way. If that is too wide the table shrinks, and then splits into blocks
// that each repeat the first column. A table for writing in has a stroke, and fills the width.
// `spans` has, for each place "x y" that a larger cell covers, that cell's corner and size.
#let fitted-table(aligns, longest, heads, spans, ..cells) = layout(room => {
  let count = aligns.len()
  let rows = cells.pos().map(trimmed).chunks(count)
  let ruled = table.stroke != none
  let unit = 1mm * calc.max(1, text.size / 12pt)
  let span(x, y) = spans.at(str(x) + " " + str(y), default: (x: x, y: y, width: 1, height: 1))
  let widest(x, some, style) = calc.max(0pt, ..some.map(y => {
    let cell = span(x, y)
    measure(style(rows.at(cell.y).at(cell.x))).width / cell.width
  }))
  let bodies = range(count).map(x => widest(x, range(heads, rows.len()), cell => cell))
  let bare = range(count).map(x => calc.max(bodies.at(x), widest(x, range(heads), strong)))
  // A matrix has even columns, and hairlines to lead the eye across its blanks.
  let matrix = count > 4 and bare.slice(1).all(width => width < 1.9em.to-absolute())
  if matrix { bare = (bare.first(), ..(calc.max(..bare.slice(1)),) * (count - 1)) }
  let (tight, loose) = (0.25em, if matrix or ruled { 0.45em } else { 0.7em }).map(pad => pad.to-absolute())
  if room.width / count > 20 * unit { tight *= 2 }
  let padding = calc.max(tight, calc.min(loose, (room.width - bare.sum()) / (2 * count) - 0.2pt))
  let padded(width) = width + 2 * padding + 0.2pt
  let most = bare.map(padded)
  let least = range(count).map(x => {
    let body = padded(bodies.at(x))
    let word = calc.min(padded(measure(strong(longest.at(x))).width), 60 * unit)
    let head = if most.at(x) > body { 16 * unit } else { 0mm }
    calc.min(most.at(x), calc.max(calc.min(body, 30 * unit), word, head))
  })

  let draw(chosen) = {
    let (low, high) = (least, most).map(widths => chosen.map(x => widths.at(x)).sum())
    // Growth goes by the root of what a column lacks, so that short ones are whole first.
    let widths = chosen.map(x => if high <= room.width { most.at(x) } else { least.at(x) })
    let can-grow = low < room.width and room.width < high
    for _ in range(4) {
      if not can-grow { break }
      let wants = chosen.zip(widths).map(((x, width)) => calc.max(0pt, most.at(x) - width))
      let shares = wants.map(want => calc.pow(want.pt(), 0.7))
      let spare = room.width - widths.sum()
      widths = widths.zip(wants, shares).map(((width, want, share)) => {
        width + calc.min(want, spare * share / calc.max(shares.sum(), 0.001))
      })
    }
    let total = widths.sum()
    if ruled and total < room.width {
      let has-shares = table.columns.len() == count and chosen.len() == count
      let suffices((share, low)) = room.width * (share / table.columns.sum()) >= low
      let shared = has-shares and (not large-print or table.columns.zip(least).all(suffices))
      widths = if shared { table.columns } else {
        widths.map(width => width + (room.width - total) / chosen.len())
      }
    }
    let prose = high > room.width
    let air = if has-fraction(rows) { 0.62em } else if prose { 0.45em } else { 0.35em }
    let hair = 0.3pt + luma(200)
    let drawn-cell(x, y) = {
      let cell = span(x, y)
      let covered = chosen.filter(x => cell.x <= x and x < cell.x + cell.width)
      if (x, y) != (covered.first(), cell.y) { return () }
      let body = rows.at(cell.y).at(cell.x)
      if body == none { body = hide[0] }
      let look = (colspan: covered.len(), rowspan: cell.height)
      if cell.width > 1 { look.align = center }
      if y >= heads { return table.cell(body, ..look, breakable: high > 10 * room.width or cell.height > 8) }
      if ruled { look.fill = luma(235) } else if cell.width > 1 and y + cell.height < heads {
        body = block(width: 100%, stroke: (bottom: 0.3pt), outset: (bottom: 0.45em), body)
      }
      table.cell(strong(body), ..look, inset: (x: padding, y: if has-fraction(body) { air } else { 0.45em }))
    }
    let drawn-rows(some) = some.map(y => chosen.map(x => drawn-cell(x, y))).flatten()
    let rule(weight) = if ruled { () } else { (table.hline(stroke: weight),) }
    let drawn = table(
      columns: widths,
      rows: rows.len(),
      inset: (x: padding, y: if ruled { table.inset } else { air }),
      ..if matrix and not ruled { (stroke: (x, y) => (left: if x > 0 { hair }, top: hair)) },
      align: (x, y) => {
        let given = aligns.at(chosen.at(x))
        let across = if given != auto { given } else if ruled { center } else { left }
        let down = if ruled { horizon } else if y < heads { bottom } else { top }
        across + down
      },
      table.header(..rule(0.8pt), ..drawn-rows(range(heads)), ..if heads > 0 { rule(0.4pt) }),
      ..drawn-rows(range(heads, rows.len())),
      ..rule(0.8pt),
    )
    if total > room.width + 0.1pt {
      // Smaller type, where scaling would stop a long table from running over pages.
      let factor = room.width / total
      let fields = drawn.fields()
      let children = fields.remove("children")
      fields.columns = widths.map(width => width * factor)
      fields.inset = (x: padding * factor, y: air)
      drawn = text(size: 1em * factor, table(..fields, ..children))
    }
    // Measuring the whole table costs a second layout, which only wrapped lines make necessary.
    let height = if prose { measure(drawn, width: room.width).height } else {
      let gap = 2 * (if ruled { table.inset.length } else { air }).to-absolute()
      rows.map(row => calc.max(..row.map(cell => measure(cell).height)) + gap).sum()
    }
    let tall = height > (if ruled or matrix { 200mm } else { 80mm })
    block(width: 100%, breakable: tall, align(center, drawn))
  }

  set par(justify: false, first-line-indent: 0pt, leading: 0.5em)
  let blocks = ((0,),)
  for x in range(1, count) {
    let used = blocks.last().map(x => least.at(x)).sum() + least.at(x)
    if used * least-scale > room.width and blocks.last().len() > 1 { blocks.push((0,)) }
    blocks.last().push(x)
  }
  if blocks.len() > 1 { // of even sizes, if those fit too
    let even = range(1, count).chunks(calc.ceil((count - 1) / blocks.len())).map(some => (0, ..some))
    if even.all(some => some.map(x => least.at(x)).sum() <= room.width) { blocks = even }
  }
  blocks.map(draw).join()
})

#let shared-rules(body) = {
  set document(date: none)
  set table(stroke: none)
  set terms(hanging-indent: 1.5em)
  // A line may end at an empty box, which is no character and so is not copied with the word.
  show regex("[^\s/]{45,}"): word => word.text.clusters().chunks(10).map(array.join).join(box())
  show raw: set text(font: ("DejaVu Sans Mono", ..spare-fonts))
  show raw.where(block: true): set block(inset: (x: 1em), width: 100%)
  show raw.where(block: true): set par(justify: false)
  show math.equation.where(block: true): it => layout(room => {
    let width = measure(it).width
    let terms = it.body.fields().at("children", default: (it.body,))
    let small(term) = term != linebreak() and measure($term$).width < room.width / 2
    if width <= room.width {
      block(width: 100%, it)
    } else if width * (least-scale + 0.05) > room.width and terms.all(small) {
      pad(x: 2em, par(justify: false, leading: 1em, math.equation(it.body))) // so that it wraps
    } else {
      shrunk(block(width: width, it), room.width / width)
    }
  })
  show math.equation.where(block: false): it => context {
    let (width, height) = measure(it) // a box keeps it on one line, but would lift a tall one
    if width < 36mm and height < 1.1em.to-absolute() { box(it) } else { it }
  }
  body
}
