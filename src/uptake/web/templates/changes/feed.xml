<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="en">
<id>{{ feed_id }}</id>
<title>{{ topic }} · Uptake</title>
<updated>{{ updated.isoformat() }}</updated>
<author><name>Uptake</name></author>
<icon>{{ site }}/static/icon.svg</icon>
<link rel="self" type="application/atom+xml" href="{{ address }}"/>
<link rel="alternate" type="text/html" href="{{ page }}"/>
{% for entry in entries %}
<entry>
<id>urn:uuid:{{ entry.id }}</id>
<title>{{ entry.title }}</title>
<published>{{ entry.date }}T00:00:00+00:00</published>
<updated>{{ entry.updated_at.isoformat() }}</updated>
<category term="{{ 'withdrawn' if entry.withdrawn else entry.kind }}"/>
<link rel="alternate" type="text/html" href="{{ site }}{{ link('/methods/' ~ entry.method|urlencode, framework=entry.short_name) if entry.method else '/frameworks/' ~ entry.short_name|urlencode ~ '#advisories' }}"/>
<link rel="related" href="{{ entry.url|web_url }}"/>
{% if entry.withdrawn %}
<summary>We reported this for {{ entry.date }}. A later analysis, on {{ entry.updated_at.date() }}, no longer finds it.</summary>
{% elif entry.kind == "advisory" %}
<summary>{{ entry.title }}. Committed on {{ entry.date }}: {{ entry.url }}</summary>
{% else %}
<summary>{{ entry.title }} {{ "on or before" if entry.date_is_upper_bound else "on" }} {{ entry.date }}. Evidence: {{ entry.url }}</summary>
{% endif %}
</entry>
{% endfor %}
</feed>
