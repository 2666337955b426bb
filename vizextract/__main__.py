from vizextract.cli.app import app

app(prog_name="vizextract")
