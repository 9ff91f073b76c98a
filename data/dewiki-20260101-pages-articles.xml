<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="de">
  <!-- A model-written sample. It is not from Wikipedia, and no speaker has checked it. -->
  <siteinfo>
    <dbname>dewiki</dbname>
  </siteinfo>
  <page>
    <title>Brezel</title>
    <ns>0</ns>
    <id>1</id>
    <revision>
      <id>101</id>
      <text xml:space="preserve">[[Datei:Beispiel.jpg|mini|Ein Bild zu [[Brezel]]]]
Die '''Brezel''' ist ein [[Gebäck]] aus Weizenmehl, Wasser, Salz und Hefe.
Der Bäcker rollt den Teig zu einem langen Strang und schlingt ihn zu einem Knoten.
Vor dem Backen wird die Brezel kurz in eine [[Natronlauge|Lauge]] getaucht.
Von der Lauge bekommt sie ihre braune Farbe.&lt;ref&gt;Nur ein Beispiel.&lt;/ref&gt;
In Bayern isst man die Brezel gern mit Butter oder zur [[Weißwurst]].

== Weiteres ==
Eine frische Brezel ist außen knusprig und innen weich.
Schon im Mittelalter hat man Brezeln in der Fastenzeit gegessen.
Viele Bäcker haben die Brezel als Zeichen über der Tür hängen.
Die schwäbische Form unterscheidet sich durch dünnere Ärmchen.
Maschinen übernehmen heute in Großbetrieben das Schlingen.

[[Kategorie:Beispiel]]</text>
    </revision>
  </page>
  <page>
    <title>Isar</title>
    <ns>0</ns>
    <id>2</id>
    <revision>
      <id>102</id>
      <text xml:space="preserve">[[Datei:Beispiel.jpg|mini|Ein Bild zu [[Isar]]]]
Die '''Isar''' ist ein Fluss in [[Tirol]] und in [[Bayern]].
Sie entspringt im [[Karwendel]] und mündet bei Deggendorf in die [[Donau]].
Der Fluss ist etwa {{formatnum:292}} Kilometer lang.
Die größte Stadt an der Isar ist [[München]].
Früher hat man auf dem Fluss Holz und Steine in die Stadt gebracht.

== Weiteres ==
Im Frühjahr führt die Isar viel Wasser, weil in den Bergen der Schnee schmilzt.
Im Sommer baden viele Leute am Ufer.
Das Wasser ist auch im Sommer recht kalt.
Am Fluss leben viele seltene Vögel und Fische.
Der mittlere Abfluss beträgt {{Abflusswert|Isar}} Kubikmeter in der Sekunde.
Zahlreiche Kraftwerke nutzen das Gefälle zur Stromerzeugung.

[[Kategorie:Beispiel]]</text>
    </revision>
  </page>
  <page>
    <title>Kartoffel</title>
    <ns>0</ns>
    <id>3</id>
    <revision>
      <id>103</id>
      <text xml:space="preserve">[[Datei:Beispiel.jpg|mini|Ein Bild zu [[Kartoffel]]]]
Die '''Kartoffel''' ist eine Pflanze aus [[Südamerika]].
Die Kartoffeln wachsen unter der Erde.
Als gefährlichster Schädling gilt ein gestreifter Käfer.
Die Knollen enthalten vor allem Stärke und Wasser.
Heute gibt es auf der Welt mehr als tausend Sorten.

== Weiteres ==
Die grünen Teile der Pflanze sind giftig.
Aus Kartoffeln macht man Knödel, Suppe und Salat.
Im Herbst werden die Kartoffeln ausgegraben und in den Keller gebracht.
Die Bauern setzen die Kartoffeln im Frühjahr.
Im 16. Jahrhundert kamen die ersten Kartoffeln nach Europa.

[[Kategorie:Beispiel]]</text>
    </revision>
  </page>
  <page>
    <title>Maibaum</title>
    <ns>0</ns>
    <id>4</id>
    <revision>
      <id>104</id>
      <text xml:space="preserve">[[Datei:Beispiel.jpg|mini|Ein Bild zu [[Maibaum]]]]
Der '''Maibaum''' ist ein geschmückter Baum, der am 1. Mai aufgestellt wird.
Er steht meistens in der Mitte vom Dorf.
Die jungen Leute holen den Baum schon im Winter aus dem Wald.
Der Stamm wird weiß und blau angestrichen.
In der Nacht muss einer auf den Baum aufpassen.

== Weiteres ==
Wer den Baum stiehlt, bekommt dafür Bier und eine Brotzeit.
Nach zwei oder drei Jahren wird der alte Baum umgelegt.
Zum Fest spielt die Musik, und die Kinder tanzen.
Über den Ursprung des Brauchs ist wenig Gesichertes bekannt.

[[Kategorie:Beispiel]]</text>
    </revision>
  </page>
  <page>
    <title>Alm (Bergweide)</title>
    <ns>0</ns>
    <id>5</id>
    <revision>
      <id>105</id>
      <text xml:space="preserve">[[Datei:Beispiel.jpg|mini|Ein Bild zu [[Alm (Bergweide)]]]]
Eine '''Alm''' ist eine Weide in den Bergen.
Im Sommer bringen die Bauern ihre Kühe auf die Alm.
Dort fressen die Tiere frisches Gras.
Aus der Milch macht die Sennerin Butter und Käse.
Die Hütte ist meistens aus Holz und Stein gebaut.

== Weiteres ==
Die Arbeit fängt in der Frühe an und ist nicht leicht.
Im Herbst kommen die Tiere wieder ins Tal.
Ohne die Tiere würde der Wald die Wiesen überwachsen.
Heute leben viele Almen auch von den Wanderern.
Die Förderung richtet sich nach der Zahl der aufgetriebenen Rinder.

[[Kategorie:Beispiel]]</text>
    </revision>
  </page>
  <page>
    <title>Eichhörnchen</title>
    <ns>0</ns>
    <id>6</id>
    <revision>
      <id>106</id>
      <text xml:space="preserve">[[Datei:Beispiel.jpg|mini|Ein Bild zu [[Eichhörnchen]]]]
Das '''Eichhörnchen''' ist ein kleines Tier, das im Wald lebt.
Das Eichhörnchen hat einen langen Schwanz und ein rotes Fell.
Zu den natürlichen Feinden zählen Marder und Habicht.
Auch in der Stadt kann man die Tiere oft sehen.
Die Jungen kommen zweimal im Jahr auf die Welt.

== Weiteres ==
Sein Nest baut es hoch oben in einem Baum.
Im Herbst versteckt es einen Vorrat für den Winter.
Es frisst Nüsse, Samen und Pilze.
Mit seinen Krallen kann das Eichhörnchen gut klettern.

[[Kategorie:Beispiel]]</text>
    </revision>
  </page>
  <page>
    <title>Pilze</title>
    <ns>0</ns>
    <id>7</id>
    <revision>
      <id>107</id>
      <text xml:space="preserve">[[Datei:Beispiel.jpg|mini|Ein Bild zu [[Pilze]]]]
'''Pilze''' sind keine Pflanzen und keine Tiere.
Die meisten Pilze wachsen im Wald.
Der größte Teil von ihnen liegt unter der Erde.
Nach einem warmen Regen findet man besonders viele Pilze.
Manche Pilze sind so giftig, dass man daran sterben kann.

== Weiteres ==
Man soll nur das essen, was man gut kennt.
Der Steinpilz hat einen braunen Hut und einen dicken Stiel.
Viele Arten leben von altem Holz.
Ihre Zellwände bestehen überwiegend aus Chitin.

[[Kategorie:Beispiel]]</text>
    </revision>
  </page>
  <page>
    <title>Weißwurst</title>
    <ns>0</ns>
    <id>8</id>
    <revision>
      <id>108</id>
      <text xml:space="preserve">[[Datei:Beispiel.jpg|mini|Ein Bild zu [[Weißwurst]]]]
Die '''Weißwurst''' ist eine Wurst aus Kalbfleisch und Speck.
Sie kommt aus München und ist heute in ganz Bayern bekannt.
Die Würste werden in heißem Wasser warm gemacht.
Das Wasser darf dabei nicht kochen.
Dazu gibt es süßen Senf, eine Brezel und ein Bier.

== Weiteres ==
Die Haut isst man nicht mit.
Früher hat man die Würste nur vor Mittag gegessen.
Der Metzger hat sie jeden Tag frisch gemacht.
Petersilie und Zitronenschale geben den typischen Geschmack.

[[Kategorie:Beispiel]]</text>
    </revision>
  </page>
  <page>
    <title>Regensburg</title>
    <ns>0</ns>
    <id>9</id>
    <revision>
      <id>109</id>
      <text xml:space="preserve">[[Datei:Beispiel.jpg|mini|Ein Bild zu [[Regensburg]]]]
'''Regensburg''' ist eine Stadt an der Donau.
Sie ist die Hauptstadt der [[Oberpfalz]].
Seit 1663 tagte hier der Immerwährende Reichstag.
Die Universität nahm 1967 den Lehrbetrieb auf.
Im Mittelalter wurde die Stadt durch den Handel reich.

== Weiteres ==
Seit 2006 gehört die Altstadt zum Welterbe.
Seine zwei Türme sieht man schon von weitem.
Der Dom ist die größte Kirche der Stadt.
Die alte Brücke über die Donau stammt aus dem 12. Jahrhundert.
Im Jahr 179 haben die Römer hier ein Lager gebaut.

[[Kategorie:Beispiel]]</text>
    </revision>
  </page>
  <page>
    <title>Kirchweih</title>
    <ns>0</ns>
    <id>10</id>
    <revision>
      <id>110</id>
      <text xml:space="preserve">[[Datei:Beispiel.jpg|mini|Ein Bild zu [[Kirchweih]]]]
Die '''Kirchweih''' ist ein Fest, das einmal im Jahr gefeiert wird.
Sie erinnert an den Tag, an dem die Kirche geweiht wurde.
Von dem Turm hängt eine rot-weiße Fahne.
Früher hatte jedes Dorf sein eigenes Fest.
Das Fest dauerte oft vom Sonntag bis zum Dienstag.

== Weiteres ==
Zum Essen gibt es eine Gans mit Knödeln.
Für die Kinder wird in der Scheune eine Schaukel aufgehängt.
Am Abend gehen die Leute zum Tanzen ins Wirtshaus.
Regional sind zahlreiche andere Bezeichnungen verbreitet.

[[Kategorie:Beispiel]]</text>
    </revision>
  </page>
  <page>
    <title>Oberau (Beispiel)</title>
    <ns>0</ns>
    <id>11</id>
    <revision>
      <id>111</id>
      <text xml:space="preserve">[[Datei:Beispiel.jpg|mini|Ein Bild zu [[Oberau (Beispiel)]]]]
'''Oberau''' ist eine erfundene Gemeinde im Landkreis Musterberg.
Die Gemeinde hat {{formatnum:1204}} Einwohner.
Der Ort liegt auf einer Höhe von {{Höhe|512|DE}}.
Im Jahr 1312 wurde der Ort das erste Mal genannt.
Bis zum 31. Dezember 1971 hatte der Ort eine eigene Schule.

== Weiteres ==
Die Kirche wurde 1864 gebaut.
Durch die Gemeinde fließt ein kleiner Bach.
Die meisten Leute arbeiten in der Stadt.

[[Kategorie:Beispiel]]</text>
    </revision>
  </page>
  <page>
    <title>Unterau (Beispiel)</title>
    <ns>0</ns>
    <id>12</id>
    <revision>
      <id>112</id>
      <text xml:space="preserve">[[Datei:Beispiel.jpg|mini|Ein Bild zu [[Unterau (Beispiel)]]]]
'''Unterau''' ist eine erfundene Gemeinde im Landkreis Musterberg.
Die Gemeinde hat 876 Einwohner.
Die Gemeinde hat {{Einwohnerzahl|Unterau}} Haushalte.
Die Kinder gehen im Nachbardorf in die Schule.
Eine schmale Straße führt durchs Tal nach Oberau.

== Weiteres ==
Die Hälfte der Gemeinde ist Wald.
Am Bach steht noch eine alte Mühle.
Im Jahr 1150 wurde der Ort das erste Mal genannt.
Der Ort liegt auf einer Höhe von {{Höhe|468|DE}}.

[[Kategorie:Beispiel]]</text>
    </revision>
  </page>
  <page>
    <title>Breze</title>
    <ns>0</ns>
    <id>13</id>
    <redirect title="Brezel" />
    <revision>
      <id>113</id>
      <text xml:space="preserve">#WEITERLEITUNG [[Brezel]]</text>
    </revision>
  </page>
</mediawiki>
