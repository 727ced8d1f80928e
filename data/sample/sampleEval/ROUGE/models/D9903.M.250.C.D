In spring 2031, apple trees near Coldwell in Merrow Vale began dying of ashbark, a fungus that is harmless to humans but chokes off a tree's sap.
In June, with 46 farms affected, the government sealed off the region's trees and wood and ordered mass burning.
Investigators reported in August that one foreign shipment to a nursery was the source, and that rain and pruning crews had spread the spores to other orchards.
Wild crab apples were infected as well.
In September two countries that bought a quarter of the crop stopped imports.
By autumn more than a million trees were gone, packing plants were closing, and distressed farm families were seeking counseling.
Angry growers obstructed removal crews until December, when the government more than doubled its payments and imposed hygiene and spraying rules.
In March 2032 the disease appeared 35 miles outside the quarantine zone, apparently brought in firewood, and another 9,000 trees were burned.
That spring, dogs, infrared drones and a 20-minute test were catching cases sooner, and scientists had discovered resistance in an old cooking apple.
Economic damage kept growing, however, reaching an estimated 410 million crowns, with 1,700 jobs lost and 150 growers out of business.
By November, after 11,000 acres had been cleared, new infections were down about 75 percent and one export market had reopened.
Officials conceded that the fungus would never be eliminated, and farmers began planning more varied orchards.
