from uptake.web.pages.rendering import template_environment


def test_two_series_of_tags_are_told_apart():
    template = template_environment().from_string("{{ tag|release_name }}, {{ tag|short_release }}")
    tags = ("v0.3.0", "skyrl-v0.3.0", "skyrl_train-v0.3.0", "vintage")
    assert [template.render(tag=tag) for tag in tags] == [
        "0.3.0, 0.3.0",
        "skyrl-v0.3.0, 0.3.0",
        "skyrl_train-v0.3.0, train 0.3.0",
        "vintage, vintage",
    ]
