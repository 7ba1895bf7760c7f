// The content comes as JSON, and Typst shows a string as it is, so no name or prompt can act as markup.
#let given = json(bytes(sys.inputs.document))
#let grey = luma(85)
#let rule = 0.4pt + luma(170)

#set document(title: given.title)
#set text(font: "Libertinus Serif", size: 10.5pt, lang: "en", hyphenate: false, ligatures: false)
#set par(spacing: 0.85em)
#set list(spacing: 0.7em)
#show heading.where(level: 1): set text(size: 18pt)
#show heading.where(level: 2): set block(above: 1.5em, below: 0.7em)
#show heading.where(level: 2): set text(size: 13pt)
#show heading.where(level: 3): set text(size: 10.5pt)
// A long name with nowhere to break would run into the next column.
#show regex("[^\\s/-]{26,}"): word => word.text.clusters().map(box).join()

#let shown(part) = {
  if part.kind == "heading" { heading(level: 2, part.text) }
  else if part.kind == "subheading" { heading(level: 3, part.text) }
  else if part.kind == "paragraph" { par(part.text) }
  else if part.kind == "note" { par(text(size: 9pt, fill: grey, part.text)) }
  else if part.kind == "code" { par(text(font: "DejaVu Sans Mono", size: 8.5pt, part.text)) }
  else if part.kind == "verdict" {
    block(width: 100%, inset: 9pt, fill: luma(240), text(size: 13pt, weight: "bold", part.text))
  } else if part.kind == "quote" {
    block(inset: (left: 9pt, y: 3pt), stroke: (left: 1.5pt + luma(170)), text(size: 9.5pt, part.text))
  } else if part.kind == "list" { list(..part.items) }
  else if part.kind in ("facts", "terms") {
    set text(size: 9pt) if part.kind == "terms"
    table(
      columns: (auto, 1fr), stroke: none, inset: (left: 0pt, right: 14pt, y: 3pt),
      ..part.rows.map(((name, value)) => (strong(name), value)).flatten(),
    )
  } else if part.kind == "table" {
    set text(size: 9pt)
    table(
      columns: part.widths.map(width => width * 1fr), stroke: (x: none, y: rule), inset: (x: 3pt, y: 3.5pt),
      table.header(..part.header.map(strong)),
      ..part.rows.flatten().map(cell => table.cell(breakable: false, cell)),
    )
  } else if part.kind == "signature" {
    block(breakable: false, above: 1.5em, {
      heading(level: 2, "Signature")
      par(part.text)
      grid(
        columns: (1fr, 1fr), column-gutter: 24pt,
        ..part.items.map(name => [#v(26pt) #line(length: 100%, stroke: 0.5pt) #v(-5pt) #text(size: 9pt, name)]),
      )
    })
  } else { panic("no such part: " + part.kind) }
}

#for system in given.systems {
  set page(paper: "a4", margin: (x: 2cm, y: 2.1cm), footer: context {
    set text(size: 8pt, fill: grey)
    grid(columns: (1fr, auto), column-gutter: 12pt, system.footer, [Page #counter(page).display() of #system.at("pages", default: 0)])
  })
  counter(page).update(1)
  heading(level: 1, [#text(size: 11pt, fill: grey)[Bias audit summary] \ #system.name])
  for (part, next) in system.parts.zip(system.parts.slice(1) + (none,)) {
    // A note stays on the page of the table or the prompt that it introduces.
    if part.kind == "note" and next != none and next.kind in ("table", "quote") {
      block(sticky: true, shown(part))
    } else { shown(part) }
  }
  context [#metadata(counter(page).get().first()) <end>]
}
