"""The looks of plotting tools: for each, the values that some attributes of a `Spec` tend to take."""

from typing import Any

PALETTES = {
    "tab10": "1f77b4 ff7f0e 2ca02c d62728 9467bd 8c564b e377c2 7f7f7f",
    "primary": "ff0000 008000 0000ff 00bfbf bf00bf bfbf00 000000 ff8000",
    "origin": "000000 ff0000 0000ff 008080 ff00ff 808000 000080 00c000",
    "office": "4472c4 ed7d31 a5a5a5 ffc000 5b9bd5 70ad47 264478 9e480e",
    "office2007": "4f81bd c0504d 9bbb59 8064a2 4bacc6 f79646 2c4d75 772c2a",
    "hue": "f8766d 00bfc4 7cae00 c77cff cd9600 00a9ff ff61cc 00be67",
    "gnuplot": "9400d3 009e73 56b4e9 e69f00 f0e442 0072b2 e51e10 000000",
    "plotly": "636efa ef553b 00cc96 ab63fa ffa15a 19d3f3 ff6692 b6e880",
    "vega": "4c78a8 f58518 e45756 72b7b2 54a24b eeca3b b279a2 ff9da6",
    "matlab": "0072bd d95319 edb120 7e2f8e 77ac30 4dbeee a2142f 404040",
    "news": "2a74d8 12293f bababa a81414 84bc28 e8b428 602090 c070d8",
    "earth": "436983 949d48 d1a730 a55a26 82a6bf e4cb84 746a7e 333333",
    "npg": "e64b35 4dbbd5 00a087 3c5488 f39b7f 8491b4 91d1c2 7e6148",
    "set1": "e41a1c 377eb8 4daf4a 984ea3 ff7f00 a65628 f781bf 999999",
    "pastel": "66c2a5 fc8d62 8da0cb e78ac3 a6d854 ffd92f e5c494 b3b3b3",
    "viridis": "440154 31688e 35b779 fde725 443983 21918c 90d743 2c728e",
    "grey": "000000 999999 555555 cccccc 333333 777777 b0b0b0 1a1a1a",
    "black": "000000 000000 000000 000000 000000 000000 000000 000000",
}
_ARIAL, _TIMES = "LiberationSans-|NimbusSans", "LiberationSerif|STIX|cmunrm|C059"

STYLES: dict[str, dict[str, list[Any]]] = {
    "any": {},
    "matplotlib": dict(
        font=["DejaVuSans[.-]"], frame=["box"], tick_side=["out"], grid=["", "", "xy"], minor_ticks=[False],
        palette=["tab10", "primary", "random"], legend=["inside"], legend_frame=[True], padding=[0.05], bold=[False],
        plot_color=["#ffffff", "#ffffff", "#ffffff", "#eaeaf2"], values=[False],
    ),
    "dense": dict(  # matplotlib's defaults with many points and random letters, as in the VizExtract paper
        font=["DejaVuSans[.]"], frame=["box"], tick_side=["out"], grid=["", "", "xy"], minor_ticks=[False],
        palette=["primary"], legend=["inside"], legend_frame=[True], padding=[0.05], bold=[False], bold_labels=[False],
        kind=["line", "line", "line", "bar", "bar", "scatter"], series=[1, 2, 3], x_scale=["linear"], smooth=[False],
        y_scale=["linear"], curve=["noise"], negative=[True], stacked=[False], horizontal=[False], errors=[False],
        vary_dash=[True, False], line_width=[1.5, 2.1], scrambled=[True], title=[True], title_align=[0.0, 0.5, 1.0],
        text_share=[0.022, 0.025, 0.028], notes=[0], values=[False], bar_edge=[False], margin=[0.05, 0.07],
        marker_size=[10.0, 14.0, 18.0], vary_shape=[False], hollow=["none"], vary_size=[False], marker_edge=[False],
    ),
    "excel": dict(
        font=["Carlito", _ARIAL, ""], frame=["bottom", "axes", "none"], tick_side=["none", "out"],
        grid=["y", "y", "xy", ""], palette=["office", "office2007"], legend=["right", "bottom", "inside"],
        legend_frame=[False], padding=[0.0], ink=["#595959", "#000000", "#8c8c8c"], minor_ticks=[False],
        backdrop=["plain"] * 5 + ["hatched", "graded"], shaded=[False, False, False, True], glow=[False] * 9 + [True],
        line_width=[2.0, 3.0, 4.0, 5.5], bar_fill=[0.3, 0.4, 0.55, 0.7, 0.85],
    ),
    "bokeh": dict(
        font=[_ARIAL], frame=["axes"], tick_side=["cross"], grid=["xy", ""], minor_ticks=[True], palette=["named"],
        legend=["inside", "right", "bottom"], series=[1, 2, 3, 4, 5, 6, 7], motley=[True], title=[True], notes=[0],
        title_align=[0.0], padding=[0.05], errors=[False], values=[False], vary_shape=[False], hollow=["none"],
        fit=[False], mixed=[False], stacked=[False], bold=[False], line_width=[2.0], y_scale=["linear"],
    ),
    "origin": dict(
        font=[_ARIAL, _ARIAL, _TIMES], frame=["box", "box", "axes"], tick_side=["in", "out"], grid=[""],
        minor_ticks=[True], palette=["origin", "primary"], legend=["inside", "inside", "inside", "direct"],
        text_share=[0.034, 0.04, 0.047, 0.055, 0.062],
        margin=[0.0, 0.005, 0.02], hatch=[True, False],
        title=[False], ink=["#000000"], plot_color=["#ffffff"],
        values=[False], marker_size=[8.0, 10.0, 12.0, 14.0, 17.0], notes=[0, 1, 2, 3], vary_shape=[True],
    ),
    "ggplot2": dict(
        font=[_ARIAL, "DejaVuSans[.-]"], frame=["none", "none", "box", "axes"], tick_side=["out"], grid=["xy"],
        plot_color=["#ebebeb", "#ebebeb", "#ffffff"], minor_ticks=[False], minor_grid=[True], palette=["hue"],
        legend=["right", "right", "bottom", "top"], legend_title=[True], legend_frame=[False], padding=[0.05],
        title_align=[0.0], title=[True], marker_size=[4.0, 5.0, 6.0, 8.0], bold=[False], notes=[0],
    ),
    "gnuplot": dict(
        font=[_ARIAL, "DejaVuSans[.-]"], frame=["box"], tick_side=["in"], mirror_ticks=[True], grid=["", "xy"],
        palette=["gnuplot"], legend=["inside", "right"], swatch_after=[True], line_width=[0.8, 1.0, 1.5],
        shapes=["+x*sso", "+xso^v"], vary_shape=[True], padding=[0.0], marker_size=[5.0, 6.0, 8.0], notes=[0],
    ),
    "plotly": dict(
        font=["OpenSans|DejaVuSans[.-]"], frame=["none"], tick_side=["none"], grid=["xy", "y", ""], bold=[False],
        plot_color=["#e5ecf6", "#ffffff"], palette=["plotly", "tab10"], legend=["right", "top"], notes=[0],
        legend_frame=[False], ink=["#2a3f5f", "#444444"], margin=[0.06, 0.1], minor_ticks=[False], title=[True],
    ),
    "vega": dict(
        font=[_ARIAL], frame=["axes"], tick_side=["out"], grid=["xy"], palette=["vega"], legend=["right", "bottom"],
        legend_title=[True], legend_frame=[False], padding=[0.0], text_share=[0.016, 0.02, 0.025], tick_count=[9, 14],
        bold_labels=[True], margin=[0.01], title=[True], minor_ticks=[False], notes=[0],
    ),
    "newsroom": dict(
        font=["OpenSans|Lato|Roboto|Sans"], frame=["bottom", "none"], tick_side=["none"], grid=["y", "y", ""],
        palette=["news", "earth"], legend=["bottom", "top", "direct"], legend_frame=[False], values=[True, True, False],
        x_scale=["category"], y_scale=["linear"], page=[True], stripes=[True, False], title_align=[0.0],
        text_share=[0.016, 0.018, 0.022, 0.034], x_label=[False], errors=[False], ink=["#666666", "#333333"],
        notes=[0], minor_ticks=[False], value_axis=[True, True, False], marker_size=[6.0, 8.0], shapes=["o"],
        kind=["bar", "bar", "bar", "line", "line+marker", "line+marker"], bar_edge=[True, False], hatch=[False],
        curve=["any", "trend"],
    ),
    "survey": dict(
        kind=["bar"], horizontal=[True], stacked=[True], series=[1, 2, 2, 3], points=[2, 3, 4, 6, 8], frame=["none"],
        x_scale=["category"], value_axis=[False], tick_side=["none"], grid=[""], legend=["direct", "direct", "top"],
        legend_frame=[False], palette=["earth", "shades"], title=[True], title_align=[0.0], caption=[True], notes=[0],
        x_label=[False], aspect=[0.7, 0.85, 1.0], text_share=[0.028, 0.034], errors=[False], bar_edge=[False],
    ),
    "journal": dict(
        font=[_ARIAL, _TIMES, "Comic|Gothic|Mono|cmun"], frame=["box", "box", "axes"], tick_side=["in", "in", "out"],
        grid=[""], text_share=[0.016, 0.02, 0.025, 0.03, 0.036, 0.044],
        palette=["black", "black", "black", "grey"], legend=["inside", "inside", "none", "direct"],
        title=[False], ink=["#000000"], plot_color=["#ffffff"], paper=["#ffffff"], vary_shape=[True],
        hollow=["some", "some", "all"], caption=[True, False], values=[False], notes=[0, 1, 2, 4],
        errors=[True, False], top_axis=[True, False, False, False], line_width=[0.7, 1.0, 1.3, 1.7, 2.2],
        series=[1, 2, 2, 3, 3, 4, 4, 5, 6], kind=["scatter", "scatter", "line", "line+marker", "line+marker"],
    ),
    "lab": dict(  # means with error bars, as in ecology and medicine
        font=[_ARIAL, _ARIAL, _TIMES, "Carlito", ""], frame=["box", "axes", "axes"], tick_side=["in", "out", "out"],
        grid=[""], text_share=[0.026, 0.032, 0.04, 0.048, 0.056, 0.066], kind=["bar"] * 5 + ["line+marker"],
        palette=["black"] * 5 + ["grey", "grey", "npg", "pastel", "shades"], legend=["inside"] * 3 + ["top", "bottom"],
        title=[False] * 4 + [True], ink=["#000000", "#000000", "#333333"], plot_color=["#ffffff"], paper=["#ffffff"],
        series=[1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 6], stacked=[False] * 12 + [True], horizontal=[False],
        x_scale=["category"], y_scale=["linear"], errors=[True], values=[False], bar_edge=[True], notes=[0, 0, 1, 1, 2],
        x_label=[True, False], margin=[0.0, 0.005, 0.02, 0.04], padding=[0.0], motley=[True, False], inset=["none"],
        hollow=["some"], edge_width=[0.6, 0.9, 1.2, 1.6, 2.2, 3.0], vary_shape=[True], right_axis=[False],
        aspect=[0.42, 0.6, 0.75, 0.85, 1.0, 1.15, 1.3, 1.45, 1.6, 2.0], marker_size=[7.0, 9.0, 12.0, 15.0, 19.0],
        significance=["none", "letters", "letters", "stars", "brackets"], short_names=[True, True, False],
    ),
    "datasheet": dict(
        font=[_ARIAL], frame=["box"], tick_side=["none"], grid=["xy"], minor_grid=[True, True, False], kind=["line"],
        palette=["black", "black", "primary", "set1"], legend=["direct"] * 3 + ["inside", "none"], padding=[0.0],
        grid_color=["#000000", "#000000", "#000000", "#555555", "#999999", "#4080c0"], smooth=[True], errors=[False],
        x_scale=["linear", "linear", "log"], y_scale=["linear", "linear", "log"], tick_count=[6, 8, 9, 11],
        line_width=[1.6, 2.2, 3.0, 4.0], vary_dash=[False, False, True], text_share=[0.022, 0.028, 0.034, 0.04],
        notes=[0, 1, 1, 2], boxed_notes=[True], filled=[False], plot_color=["#ffffff"], aspect=[0.9, 1.0, 1.15, 1.3],
        curve=["saturating", "any", "any"], steps=[False], values=[False], ink=["#000000"], inset=["none"],
    ),
}  # fmt: skip
STYLE_WEIGHTS = dict(any=4, matplotlib=2, excel=3, origin=4, ggplot2=2, gnuplot=2, plotly=1.5, vega=1.5, newsroom=3)
STYLE_WEIGHTS |= dict(dense=1.5, survey=1.2, bokeh=0.7, journal=9, lab=10, datasheet=2)

_LINES: dict[str, list[Any]] = dict(kind=["line"], loops=[False], y_scale=["linear"], errors=[False], values=[False])
_SLOTS: dict[str, list[Any]] = dict(x_scale=["category"], stacked=[False], fit=[False], mixed=[False], values=[False])
GENRES: dict[str, dict[str, list[Any]]] = {  # kinds of chart that need some attributes to be just so
    "plain": {},
    "spectrum": _LINES | dict(
        x_scale=["linear"], steps=[False], smooth=[False], stacked=[True, True, False], filled=[False] * 7 + [True],
        value_axis=[False, False, True], vary_dash=[False] * 6 + [True], line_width=[0.6, 0.9, 1.2, 1.6, 2.2, 3.0],
        legend=["direct", "direct", "inside", "none"], band=[False], notes=[0, 0, 1, 2, 3],
    ),
    "survival": _LINES | dict(
        x_scale=["linear"], steps=[True], smooth=[False], filled=[False], series=[1, 2, 2, 2, 3, 4], negative=[False],
        band=[False, False, True], table=[True, False], line_width=[1.0, 1.5, 2.0, 2.8], right_axis=[False],
    ),
    "area": _LINES | dict(
        x_scale=["linear", "linear", "category", "date"], filled=[True], stacked=[True, True, False], negative=[False],
        series=[1, 2, 2, 3, 3, 4, 5, 6], curve=["walk", "walk", "any"], vary_dash=[False], steps=[False], band=[False],
        legend=["right", "bottom", "top", "inside"], line_width=[0.7, 1.0, 1.5, 2.5],
    ),
    "combination": _SLOTS | dict(
        kind=["bar"], series=[2, 2, 2, 3, 3, 4], boxes=[False], horizontal=[False], right_axis=[True, False],
        stacked=[False, False, False, True], errors=[False] * 4 + [True], samples=[False], values=[False] * 6 + [True],
    ),
    "dots": _SLOTS | dict(
        kind=["scatter"], series=[1, 1, 1, 2, 2, 3, 4], errors=[True], horizontal=[False] * 6 + [True],
        samples=[True, False], legend=["inside", "right", "top", "bottom"],
    ),
    "boxes": _SLOTS | dict(kind=["bar"], series=[1, 1, 1, 2, 2, 3, 4], boxes=[True], horizontal=[False] * 5 + [True]),
    "forest": _SLOTS | dict(
        kind=["scatter"], series=[1], errors=[True], horizontal=[True], legend=["none"], table=[True, True, False],
        y_scale=["linear", "log"], frame=["bottom", "bottom", "box", "axes"], grid=["", "", "", "y"], samples=[False],
        text_share=[0.018, 0.022, 0.026, 0.03], x_label=[False], right_axis=[False], notes=[0], shapes=["s", "s", "o"],
        hollow=["none"], inset=["none"], value_axis=[True], short_names=[False], tick_angle=[0],
    ),
}  # fmt: skip
GENRE_WEIGHTS = dict(plain=70, spectrum=8, survival=3, area=3, combination=3.5, dots=6, boxes=6, forest=2)
GENRES_OF_STYLES: dict[str, dict[str, float]] = dict(
    origin=dict(spectrum=35),
    lab=dict(spectrum=0, area=0, survival=1, combination=1, forest=0.5, dots=10, boxes=12),
    newsroom=dict(spectrum=0, survival=0, forest=0, boxes=0, area=7),
)
PLAIN_STYLES = ("dense", "survey", "datasheet")  # which are a genre of their own
