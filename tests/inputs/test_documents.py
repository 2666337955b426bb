"""PDFs as whole documents."""

import pytest
from inputs.samples import pictures

from benchmarks.bad_files import DRAWING, encrypted, pdf, stream, text
from vizextract import InputError, extract
from vizextract.inputs.documents import open_document
from vizextract.inputs.pdf.document import PAGES_KEPT

PAGE, BLANK = stream(DRAWING), stream(b"")
WHOLE = pdf([PAGE, BLANK, PAGE])
BROKEN = PAGE[:-40] + bytes(20) + PAGE[-20:]


@pytest.mark.parametrize(
    "content",
    [WHOLE, b"\xef\xbb\xbf\r\n" + WHOLE, WHOLE + bytes(5000), WHOLE + b"<html>Thanks</html>", WHOLE[:-7]],
    ids=["plain", "mark before", "padded", "text after", "no end mark"],
)
def test_a_pdf_is_read_as_servers_hand_it_out(content):
    assert [picture.page for picture in pictures(content)] == [1, 3]


def test_a_pdf_that_only_forbids_copying_is_read():
    assert len(pictures(encrypted(""))) == 1


def test_a_pdf_that_is_cut_anywhere_is_refused():
    early_end = WHOLE.replace(b"1 0 obj", b"startxref\n0\n%%EOF\n1 0 obj", 1)  # as in a linearised file
    for content in (WHOLE, early_end):
        for end in range(50, content.rindex(b"startxref"), 13):
            for cut in (content[:end], content[:end].ljust(len(content), b"\0")):
                with pytest.raises(InputError, match="cut short"):
                    pictures(cut)


@pytest.mark.parametrize(
    ("bad", "cause"), [(BROKEN, "damaged"), (b"7", "damaged"), (stream(b"0 0 1 1 re f " * 500_001), "objects")],
    ids=["corrupt", "no stream", "heavy"],
)  # fmt: skip
def test_a_bad_page_is_named_and_the_others_are_read(bad, cause):
    content = pdf([BLANK, bad, PAGE])
    with open_document(content) as document:
        with pytest.raises(InputError, match=cause):
            document.pictures(2, None)
        assert len(document.pictures(3, None)) == 1
    assert extract(content, pages=[1, 2]).error.startswith("page 2: ")
    assert extract(content, pages=[1]).error is None


def test_a_form_that_uses_itself_or_is_never_used_weighs_nothing():
    form = b"/Subtype/Form/BBox[0 0 612 792]"
    things = [stream(DRAWING + b"/X0 Do ", form), stream(b"0 0 1 1 re f " * 500_001, form)]
    assert len(pictures(pdf([stream(b"/X0 Do ")], things))) == 1


def test_pages_are_still_read_after_the_document_is_opened_again():
    assert [picture.page for picture in pictures(pdf([BLANK] * PAGES_KEPT + [PAGE]))] == [PAGES_KEPT + 1]


def test_pages_that_the_document_lacks_are_an_error():
    with pytest.raises(InputError, match="among its 3"):
        extract(WHOLE, pages=[4])


@pytest.mark.parametrize(
    ("lines", "info", "doi"),
    [
        (["See https://doi.org/10.1371/journal.pone.0012345."], b"", "10.1371/journal.pone.0012345"),
        (["(doi:10.1016/S0140-6736(20)30183-5)"], b"", "10.1016/S0140-6736(20)30183-5"),
        (["doi:10.1000/cited"], b"/Subject(Nature, doi:10.1038/own)", "10.1038/own"),
        (["References", "Smith, doi:10.1000/cited"], b"", None),
        (["It weighed 10.1234 g"], b"/Title<FEFFD800>", None),
    ],
)
def test_the_doi_is_the_documents_own(lines, info, doi):
    page = b"".join(text(line, 60, 700 - 20 * row) for row, line in enumerate(lines))
    assert extract(pdf([stream(page)], info=info)).doi == doi
