"""Word files, made in memory."""

import io

import docx


def word_file(*paragraphs, edit=None):
    """`edit` gets python-docx's document, to add what a paragraph cannot hold."""
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    if edit:
        edit(document)
    document.save(file := io.BytesIO())
    return file.getvalue()
