-- A model-written sample. It is not from Wikipedia.
INSERT INTO `langlinks` VALUES
(1,'de','Breze'),
(2,'de','Isar'),
(3,'de','Kartoffel'),
(4,'de','Maibaum'),
(5,'de','Alm (Bergweide)'),
(6,'de','Eichhörnchen'),
(7,'de','Pilze'),
(8,'de','Weißwurst'),
(9,'de','Regensburg'),
(10,'de','Kirchweih'),
(11,'de','Oberau (Beispiel)'),
(12,'de','Unterau (Beispiel)');
