<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="bar">
  <!-- A model-written sample. It is not from Wikipedia, and no speaker has checked it. -->
  <siteinfo>
    <dbname>barwiki</dbname>
  </siteinfo>
  <page>
    <title>Brezn</title>
    <ns>0</ns>
    <id>1</id>
    <revision>
      <id>101</id>
      <text xml:space="preserve">{{Dialekt-oben|Westmittelbairisch}}
De '''Brezn''' is a Gebäck aus Woaznmehl, Wossa, Soiz und Hefe.
Da Bäcka roit an Toag zu am langa Strang und schlingt eam zu am Knopf.
Voam Bocha wead de Brezn kuaz in a [[Lauge|Laugn]] taucht.
Vo da Laugn kriagts ihra braune Foab.

== Mehra ==
In Bayern isst ma de Brezn gean mid Butta oda zua Weißwuascht.
A frische Brezn is aussn rösch und innen woach.
Scho im Middloita hod ma Brezn in da Fostnzeit gessn.
Vui Bäcka hom de Brezn ois Zeichn iba da Dia hänga.
Wea koa Soiz mog, kratzts oafoch obe.

[[Kategorie:Beispui]]</text>
    </revision>
  </page>
  <page>
    <title>Isar</title>
    <ns>0</ns>
    <id>2</id>
    <revision>
      <id>102</id>
      <text xml:space="preserve">{{Dialekt-oben|Westmittelbairisch}}
De '''Isar''' is a Fluss in Tirol und in Bayern.
Se entspringt im Karwendl und mindt ba Deggndorf in de Donau.
Da Fluss is uma {{formatnum:292}} Kilometa long.
De greßte Stod an da Isar is [[Minga]].

== Mehra ==
Friaha hod ma afm Fluss Hoiz und Stoana in de Stod brocht.
Im Fruahjoa fiaht de Isar vui Wossa, wei in de Beag da Schnee schmuizt.
Im Summa bodn vui Leit am Ufa.
Des Wossa is aa im Summa recht koid.
Am Fluss lem vui sejtne Vegl und Fisch.
Radlfoahra finden nem am Damm an scheena Weg.

[[Kategorie:Beispui]]</text>
    </revision>
  </page>
  <page>
    <title>Erdapfe</title>
    <ns>0</ns>
    <id>3</id>
    <revision>
      <id>103</id>
      <text xml:space="preserve">{{Dialekt-oben|Nordbairisch}}
Da '''Erdapfe''' is a Pflanzn aus Sidamerika.
De Erdäpfe woxn unta da Eadn.
Im 16. Joahundat san de easchtn Erdäpfe noch Eiropa kemma.
De Bauan setzn de Erdäpfe im Fruahjoa.

== Mehra ==
Im Heabst wean de Erdäpfe ausgrom und in an Kella brocht.
Aus Erdäpfe mocht ma Knedl, Suppn und Soiod.
De greana Teile vo da Pflanzn san gifti.
Heit gibts af da Wejd mehra ois tausnd Sortn.
Die Knollen enthalten vor allem Stärke und Wasser.

[[Kategorie:Beispui]]</text>
    </revision>
  </page>
  <page>
    <title>Maibam</title>
    <ns>0</ns>
    <id>4</id>
    <revision>
      <id>104</id>
      <text xml:space="preserve">{{Dialekt-oben|Westmittelbairisch}}
Da '''Maibam''' is a gschmickta Bam, dea am 1. Mai aufgstejt wead.
Ea steht moastns in da Mittn vom Doaf.
De junga Leit hoin an Bam scho im Winta ausm Woid.
Da Stamm wead weiß und blau ogstricha.

== Mehra ==
In da Nocht muass oana afn Bam aufpassn.
Wea an Bam stuiht, kriagt dafia Bia und a Brotzeit.
Noch zwoa oda drei Joa wead da oide Bam umglegt.
Zum Fest spuit de Musi, und de Kinda tanzn.
Mid Stanga dauats Aufstejn oft an hoibn Dog.

[[Kategorie:Beispui]]</text>
    </revision>
  </page>
  <page>
    <title>Oim</title>
    <ns>0</ns>
    <id>5</id>
    <revision>
      <id>105</id>
      <text xml:space="preserve">{{Dialekt-oben|Südbairisch}}
A '''Oim''' is a Woad in de Beag.
Im Summa bringa de Bauan ihre Kiah af de Oim.
Duat fressn de Viecha frischs Gros.
Aus da Muich mocht de Sennarin Butta und Kaas.

== Mehra ==
De Hittn is moastns aus Hoiz und Stoa baut.
De Oabat fangt in da Fruah o und is ned leicht.
Im Heabst kemman de Viecha wieda ins Toi.
Ohne de Viecha dad da Woid de Wiesn zuawoxn.
Heit lem vui Oima aa vo de Wandara.

[[Kategorie:Beispui]]</text>
    </revision>
  </page>
  <page>
    <title>Oachkatzl</title>
    <ns>0</ns>
    <id>6</id>
    <revision>
      <id>106</id>
      <text xml:space="preserve">{{Dialekt-oben|Westmittelbairisch}}
Des '''Oachkatzl''' is a kloans Viech, des im Woid lebt.
Des Oachkatzl hod an langa Schwoaf und a rots Fej.
Mid seine Krejn ko des Oachkatzl guad kraxln.
Es frisst Nuss, Sama und Schwammal.

== Mehra ==
Im Heabst vasteckts an Voarod fian Winta.
Sei Nest bauts hoch om in am Bam.
De Junga kemman zwoamoi im Joa af d Wejd.
Aa in da Stod ko ma de Viecha oft seng.
Des Woat is bekannt, wei se Zuagroaste damid schwaa doan.

[[Kategorie:Beispui]]</text>
    </revision>
  </page>
  <page>
    <title>Schwammal</title>
    <ns>0</ns>
    <id>7</id>
    <revision>
      <id>107</id>
      <text xml:space="preserve">{{Dialekt-oben|Nordbairisch}}
'''Schwammal''' san koane Pflanzn und koane Viecha.
De moastn Schwammal woxn im Woid.
Da greßte Tei vo eana liegt unta da Eadn.
Noch am woama Reng findt ma bsondas vui Schwammal.

== Mehra ==
Manche Schwammal san so gifti, dass ma dro steam ko.
Ma soi nua des essn, wos ma guad kennt.
Da Stoapuiz hod an brauna Huad und an dickn Stui.
Vui Oatn lem vo oidm Hoiz.

[[Kategorie:Beispui]]</text>
    </revision>
  </page>
  <page>
    <title>Weißwuascht</title>
    <ns>0</ns>
    <id>8</id>
    <revision>
      <id>108</id>
      <text xml:space="preserve">{{Dialekt-oben|Westmittelbairisch}}
De '''Weißwuascht''' is a Wuascht aus Koibfleisch und Speck.
Se kimmt aus Minga und is heit in ganz Bayern bekannt.
De Wiascht wean in hoassm Wossa woam gmocht.
Des Wossa deaf dabei ned kocha.

== Mehra ==
Dazua gibts an siaßn Senf, a Brezn und a Bia.
De Haut isst ma ned mid.
Friaha hod ma de Wiascht nua voa Middog gessn.
Da Metzga hods jedn Dog frisch gmocht.

[[Kategorie:Beispui]]</text>
    </revision>
  </page>
  <page>
    <title>Rengschburg</title>
    <ns>0</ns>
    <id>9</id>
    <revision>
      <id>109</id>
      <text xml:space="preserve">{{Dialekt-oben|Nordbairisch}}
'''Rengschburg''' is a Stod an da Donau.
Se is de Haptstod vo da Obapfoiz.
Im Joa 179 hom de Rema do a Loga baut.
De oide Bruck iba de Donau stammt ausm 12. Joahundat.

== Mehra ==
Da Dom is de greßte Kiach vo da Stod.
Seine zwoa Tiam siagt ma scho vo weitm.
Seit 2006 gheat de Oidstod zum Wejdeabe.
Im Middloita is de Stod duachn Handl reich worn.

[[Kategorie:Beispui]]</text>
    </revision>
  </page>
  <page>
    <title>Kiachweih</title>
    <ns>0</ns>
    <id>10</id>
    <revision>
      <id>110</id>
      <text xml:space="preserve">{{Dialekt-oben|Südbairisch}}
De '''Kiachweih''' is a Fest, des oamoi im Joa gfeiat wead.
Se erinnat an den Dog, an dem de Kiach gweiht worn is.
Vom Tuam hängt a rot-weiße Fahna.
Friaha hod a jeds Doaf sei eigns Fest ghobt.

== Mehra ==
Des Fest hod oft vom Sunndog bis zum Irta dauat.
Zum Essn gibts a Gans mid Knedl.
Fia de Kinda wead im Stodl a Schaukl aufghängt.
Af d Nocht gengan de Leit zum Tanzn ins Wiatshaus.

[[Kategorie:Beispui]]</text>
    </revision>
  </page>
  <page>
    <title>Obaau (Beispui)</title>
    <ns>0</ns>
    <id>11</id>
    <revision>
      <id>111</id>
      <text xml:space="preserve">'''Obaau''' is a erfundne Gmoa im Landkroas Musterberg.
De Gmoa hod {{formatnum:1204}} Eihwohna.
Da Ort liegt af ana Häh vo {{Höhe|512|DE}}.
Im Joar 1312 is da Ort s easchte Moi gnennt worn.

== Mehra ==
Bis zum 31. Dezemba 1971 hod da Ort a eigne Schui ghobt.
De Kiach is 1720 baut worn.
Duach de Gmoa fliaßt a kloana Boch.
De moastn Leit oabatn in da Stod.

[[Kategorie:Beispui]]</text>
    </revision>
  </page>
  <page>
    <title>Untaau (Beispui)</title>
    <ns>0</ns>
    <id>12</id>
    <revision>
      <id>112</id>
      <text xml:space="preserve">'''Untaau''' is a erfundne Gmoa im Landkroas Musterberg.
De Gmoa hod 876 Eihwohna.
Da Ort liegt af ana Häh vo {{Höhe|468|DE}}.
Im Joahr 1150 is da Ort s easchte Moi gnennt worn.

== Mehra ==
Am Boch steht no a oide Mui.
De Hoiftn vo da Gmoa is Woid.
A schmoie Stroß fiaht duachs Toi noch Obaau.
De Kinda gengan im Nochbadoaf in d Schui.

[[Kategorie:Beispui]]</text>
    </revision>
  </page>
</mediawiki>
