// The look of the paper.
#import "common.typ": *

#let ink = rgb("#173a6b")
#let margin = (x: 25mm, y: 27mm)
#let widest-gap = 36mm // that a statement or a table's first rows may leave, to stay together

#let sections = heading.where(level: 1)
#let on-this-page(item) = item.location().page() == here().page()
#let dagger-used = [#metadata(none)<dagger-used>]

// It names the section of the page's first line.
#let running-head = context {
  let at-top(section) = on-this-page(section) and section.location().position().y < margin.y + 1mm
  let begun = query(sections).filter(it => it.location().page() < here().page() or at-top(it))
  if begun != () and here().page() > 1 { align(center, text(9pt, style: "italic", begun.last().body)) }
}

#let foot = context {
  if query(<dagger-used>).any(on-this-page) { place(dy: -1.3em, text(8.5pt)[† #sys.inputs.dagger_note]) }
  if here().page() > 1 { align(center, text(10pt, counter(page).display())) }
}

#let layout-document(body) = {
  set document(title: sys.inputs.title, author: sys.inputs.authors)
  set page(paper: "a4", margin: margin, header: running-head, footer: foot, footer-descent: 10mm)
  set text(font: ("New Computer Modern", ..spare-fonts), size: 10.5pt, lang: "en", region: "gb")
  set par(justify: true, leading: 0.6em, spacing: 0.95em)
  set list(indent: 0.8em)
  set enum(indent: 0.4em)
  set block(spacing: 1.15em)
  show link: set text(fill: ink)
  show raw: set text(size: 1.03em)
  show heading: set par(justify: false)
  show heading.where(level: 1): set text(size: 16pt)
  show heading.where(level: 1): set block(above: 2.2em, below: 1em)
  show <references>: it => place.flush() + it
  show heading.where(level: 2): set text(size: 12pt)
  show heading.where(level: 2): set block(above: 1.7em, below: 0.9em)
  show heading.where(level: 3): set block(above: 1.5em, below: 0.8em)
  show "∎": mark => box() + h(1fr) + sym.wj + box(inset: (left: 0.6em), mark)
  show " ± ": "\u{a0}±\u{a0}" // an estimate stays on one line
  show: shared-rules
  body
}

#let entry(settings, body) = context {
  let targets = query(label(settings.target))
  let folio = if targets != () { link(targets.first().location(), str(targets.first().location().page())) }
  let number = settings.at("number", default: "")
  show link: set text(fill: black)
  set par(justify: false, leading: 0.45em)
  set text(size: 9.5pt)
  let dots = box(width: 1fr, repeat(gap: 0.35em)[.])
  block(
    spacing: 0.55em,
    breakable: false,
    grid(
      columns: (if "." in number { 2.5em } else { 1.3em }, 1fr, 1.8em),
      align: (left, left, right + bottom),
      number, [#trimmed(body) #dots], folio,
    ),
  )
}

#let small(body) = text(size: 9.5pt, body)
#let ragged(body) = { set par(justify: false); body }
#let picture(body) = block(width: 100%, spacing: 1.5em, breakable: false, align(center, body))

// If a section's title shares its page, it keeps to its own side of that title.
#let floating(body) = context {
  let landed = query(selector(<float>).after(here())).at(0, default: none)
  let beside(item) = landed != none and item.location().page() == landed.location().page()
  let side = if query(selector.or(sections, <text>).before(here())).any(beside) {
    bottom
  } else if query(sections.after(here())).any(beside) { top } else { auto }
  place(side, float: true, clearance: 1.5em, [#metadata(none)<float>#body])
}

#let figure-part(settings, body) = {
  let whole = picture({ show image: it => shrunk(it, 0.9); body })
  if "floats" in settings { floating(whole) } else { whole }
}

// A table's head is repeated on each page. Each time but the first, a line above it says so.
#let table-name = state("table-name", "Table")
#let table-part(_, body) = {
  let heads = counter("heads")
  show table.cell.where(x: 0, y: 0): corner => {
    context if heads.get().first() > 0 {
      place(dy: -1.1em, box(width: 60mm, align(left, text(9pt, emph[#table-name.get(), continued]))))
    }
    heads.step()
    corner
  }
  heads.update(0)
  small(body)
}

#let captioned(settings, body) = context {
  let whole = block(width: 100%, above: 0pt, below: 1.5em, {
    table-name.update("Table " + settings.number)
    body
    table-name.update("Table")
  })
  let height = measure(whole, width: page.width - 2 * margin.x).height
  if "floats" in settings and height < page.height / 2 {
    floating(whole)
  } else {
    let room = calc.min(height, widest-gap) // it starts only where its first few rows fit
    block(above: 1.5em, below: 0pt, height: room, breakable: false) + v(-room) + whole
  }
}

#let parts = (
  masthead: (_, body) => {
    set par(justify: false, spacing: 0.8em)
    align(center, block(inset: (bottom: 2mm), text(size: 11.5pt, body)))
  },
  title: (_, body) => block(below: 6mm, text(size: 21pt, weight: "bold", hyphenate: false, body)),
  abstract: (_, body) => pad(x: 12mm, text(size: 10pt)[#align(center)[*Abstract*]#body]),
  citation: (_, body) => {
    show raw: set text(size: 7.5pt)
    block(above: 2em, breakable: false, text(size: 10pt, body))
  },
  notice: (_, body) => block(width: 100%, stroke: 0.5pt, inset: 2.5mm, small(ragged(body))),
  // Typst fills one column before the next, so they are given half the height of the list.
  contents: (settings, body) => pad(x: 12mm, layout(room => {
    let height = measure(body, width: room.width / 2 - 3mm).height / 2 + 0.9em
    block(sticky: true, below: 0.8em, width: 100%, align(center, text(10pt, strong(settings.title))))
    block(height: height, columns(2, gutter: 6mm, body))
  })),
  entry: entry,
  anchor: (_, _) => metadata(none),
  endnote: (_, body) => block(width: 100%, spacing: 0.8em, small(ragged(body))),
  page-break: (_, _) => pagebreak(weak: true),
  lead: (_, body) => block(width: 100%, sticky: true, above: 0.95em, body),
  statement: (_, body) => block(width: 100%, spacing: 1.3em, layout(room => block(
    width: 100%, stroke: (left: 1.2pt + ink), inset: (left: 3.2mm, y: 1mm), body,
    breakable: measure(body, width: room.width).height > widest-gap,
  ))),
  figure: figure-part,
  picture: (_, body) => picture(body),
  caption: (_, body) => block(above: 0.9em, inset: (x: 7mm), align(left, small(body))),
  captioned: captioned,
  table-caption: (_, body) => block(
    width: 100%, sticky: true, below: 0.8em, inset: (x: 7mm), align(center, box(align(left, small(body)))),
  ),
  table: table-part,
  answer: (_, body) => block(width: 100%, text(size: 10pt, body)),
  solution: (_, body) => block(width: 100%, inset: (left: 6mm), small(body)),
  summary: (_, body) => block(sticky: true, below: 0.65em, emph(body)),
  reference: (settings, body) => {
    show link: box // an address is copied whole only from one line
    set text(size: 10pt)
    block(spacing: 0.8em, grid(columns: (2.3em, 1fr), [\[#settings.number\]], ragged(body)))
  },
)

#let part(name, settings, ..bodies) = parts.at(name, default: (_, body) => body)(settings, bodies.pos().join())
