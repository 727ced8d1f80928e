People in the Ossel valley were asleep when the Harrow Gap dam broke in April 2031, and no sirens woke them.
Within 12 minutes the water hit Tolland Mill, where just 19 of 140 houses survived.
A baker sounding his van's horn saved some 60 neighbors.
Downstream, Kelbridge lost its water and sewage plants and had to evacuate its hospital.
In all, 47 people were killed and 9,000 displaced.
Farmers lost 7,000 animals and saw their fields buried in gravel, the paper mill laid off 520 workers, and spilled oil poisoned the river.
Only a fifth of households had flood insurance.
Investigators blamed the dam's owner for ignoring leaks and a jammed gate, and the province for lax inspection.
Troops and helicopters pulled survivors from roofs, and about 2,500 volunteers came to dig, cook and carry drinking water.
Recovery proved harder.
Homeowners were promised grants of up to 150,000 crowns, but tenants got very little, and many owners could not produce deeds that the flood had destroyed.
Hundreds of families spent the winter in trailers, and depression and sleeplessness increased.
Payments sped up once officials relaxed the rules, and the utility agreed to compensate victims.
A year later, the relocated Tolland Mill had a school and 54 houses, and many mill workers were back at their jobs.
However, 380 families still lacked permanent homes, and one resident in eight had moved away from the valley permanently.
