"""The settings file."""

import pytest

import marscope
from marscope.core.samples import SAMPLES
from marscope.pipeline.inputs import Inputs
from marscope.rules.preset_files import load_preset
from marscope_tui.app import Marscope
from marscope_tui.preferences import load_preferences, settings_file
from support.screens import LAMP, header, shown, until


def settle(text):
    settings_file().parent.mkdir(parents=True, exist_ok=True)
    settings_file().write_text(text)


async def test_the_settings_file(write, run):
    settle('theme = "marscope-light"\npreset = "recent"\n[keys]\nnext = "comma"\ndeny = "0"')
    assert "Preset recent" in run("evaluate", SAMPLES)[1]
    assert "Preset mars" in run("evaluate", SAMPLES, "--preset", "mars")[1]
    app = Marscope(Inputs([write("a.txt", LAMP)]), load_preset(), preferences=load_preferences())
    async with app.run_test(size=(120, 40)) as pilot:
        await until(pilot, "1 of 4")
        await pilot.press("n", "x", "comma", "0")
        assert (app.theme, "3 of 4" in shown(pilot), "reviewed 1/4" in header(pilot)) == (
            "marscope-light",
            True,
            True,
        )
        assert ",/N pronoun" in shown(pilot)


async def test_an_action_gives_up_a_key_that_the_user_has_given_to_another(write):
    settle('[keys]\nnext = "x"')
    app = Marscope(Inputs([write("a.txt", LAMP)]), load_preset(), preferences=load_preferences())
    async with app.run_test(size=(120, 40)) as pilot:
        await until(pilot, "1 of 4")
        await pilot.press("x")
        assert ("2 of 4" in shown(pilot), "reviewed 0/4" in header(pilot)) == (True, True)
        assert "given away the key of “deny”" in app.warnings[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("theme = 1", "theme must be text"),
        ('theme = ""', "theme is empty"),
        ('keys = "n"', "keys must be a table"),
        ("[keys]\nnext = 1", "keys.* must be text"),
        ('[keys]\nnext = ","', "next is empty"),
        ("x", "not valid TOML"),
        pytest.param("theme = " + "[" * 5000, "nested too deeply", id="deep lists"),
        pytest.param("keys = " + "{a = " * 5000, "nested too deeply", id="deep tables"),
        pytest.param("[keys" + ".a" * 2000 + "]", "(must be text|too deeply)", id="deep names"),
        ('colour = "a"', "no setting is called"),
        ("version = 2", "upgrade"),
        ('theme = "a"', "no theme is called"),
        ('[keys]\nnext = "spcae"', "no key is called “spcae”"),
        ('[keys]\nnext = "e"\nnext-error = "e"', "both next and next-error"),
        ('[keys]\nnext = "/"\nquery = "slash"', "both next and query"),
        ('[keys]\nnxt = "a"', "no action is called “nxt”"),
        ('preset = "plsu"', "no preset or file is called “plsu”"),
        ('preset = "~no-such-user"', "no preset or file is called “~no-such-user”"),
    ],
)
def test_bad_settings(text, message):
    settle(text)
    with pytest.raises(marscope.MarscopeError, match=f"settings.toml: .*{message}"):
        Marscope(Inputs([SAMPLES]), load_preset(), preferences=load_preferences())
